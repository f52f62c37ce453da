//! Matrix products for small networks.
//!
//! General libraries first copy both factors into a packed layout, which at our sizes costs about
//! as much as the product. These kernels read rows in place. Each output is summed in the order of
//! its terms, so a row's result does not depend on the other rows of the batch.
//!
//! The kernels are inlined by force: only then do they compile with the instruction set that
//! [`multiply_add`] has dispatched to.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

const LANES: usize = 8;

/// A row-major matrix.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self { values, rows: values.len() / columns, columns }
    }
}

/// `sums += left * right`, or with `TRANSPOSED` `sums += transpose(left) * right`.
pub fn multiply_add<const TRANSPOSED: bool>(left: Matrix<'_>, right: Matrix<'_>, sums: &mut [f32]) {
    let (rows, depth) =
        if TRANSPOSED { (left.columns, left.rows) } else { (left.rows, left.columns) };
    assert!(depth == right.rows && sums.len() == rows * right.columns, "the shapes do not fit");
    dispatch!(Level::new(), simd => Product::<_, TRANSPOSED> { simd, left, right }.add(rows, sums));
}

struct Product<'a, S, const TRANSPOSED: bool> {
    simd: S,
    left: Matrix<'a>,
    right: Matrix<'a>,
}

impl<S: Simd, const TRANSPOSED: bool> Product<'_, S, TRANSPOSED> {
    /// Each shape keeps 8 to 12 sums in registers, which hides the latency of a multiply-add.
    #[inline(always)]
    fn add(&self, rows: usize, sums: &mut [f32]) {
        let mut row = 0;
        while rows - row >= 6 {
            self.add_rows::<6, 2>(row, sums);
            row += 6;
        }
        if rows - row >= 4 {
            self.add_rows::<4, 2>(row, sums);
            row += 4;
        }
        if rows - row >= 2 {
            self.add_rows::<2, 4>(row, sums);
            row += 2;
        }
        if row < rows {
            self.add_rows::<1, 8>(row, sums);
        }
    }

    #[inline(always)]
    fn add_rows<const ROWS: usize, const VECTORS: usize>(&self, row: usize, sums: &mut [f32]) {
        let width = self.right.columns;
        if width < LANES {
            return self.add_narrow_rows::<ROWS>(row, sums);
        }
        let mut column = 0;
        while width - column >= VECTORS * LANES {
            self.add_tile::<ROWS, VECTORS>(row, column, 0, sums);
            column += VECTORS * LANES;
        }
        while width - column >= LANES {
            self.add_tile::<ROWS, 1>(row, column, 0, sums);
            column += LANES;
        }
        if column < width {
            // The last vector overlaps the one before, whose lanes it must leave alone.
            self.add_tile::<ROWS, 1>(row, width - LANES, LANES - (width - column), sums);
        }
    }

    /// Adds to a block of sums, but for the first `skipped` lanes of each vector.
    #[inline(always)]
    fn add_tile<const ROWS: usize, const VECTORS: usize>(
        &self,
        row: usize,
        column: usize,
        skipped: usize,
        sums: &mut [f32],
    ) {
        let (simd, width) = (self.simd, self.right.columns);
        let mut tile = [[f32x8::splat(simd, 0.0); VECTORS]; ROWS];
        for (offset, vectors) in tile.iter_mut().enumerate() {
            *vectors = load(simd, &sums[(row + offset) * width + column..]);
        }
        let left_rows = self.left_rows::<ROWS>(row);
        let mut right = self.right.values;
        for term in 0..self.right.rows {
            let right_row;
            (right_row, right) = right.split_at(width);
            let vectors: [_; VECTORS] = load(simd, &right_row[column..]);
            let factors = self.factors(&left_rows, row, term);
            for offset in 0..ROWS {
                let factor = f32x8::splat(simd, factors[offset]);
                for index in 0..VECTORS {
                    tile[offset][index] = vectors[index].mul_add(factor, tile[offset][index]);
                }
            }
        }
        for (offset, vectors) in tile.iter().enumerate() {
            for (index, vector) in vectors.iter().enumerate() {
                let lanes = &mut sums[(row + offset) * width + column + index * LANES..][..LANES];
                lanes[skipped..].copy_from_slice(&vector.to_array()[skipped..]);
            }
        }
    }

    /// For a right factor that is narrower than a vector, such as a critic's last layer.
    #[inline(always)]
    fn add_narrow_rows<const ROWS: usize>(&self, row: usize, sums: &mut [f32]) {
        let (width, left_rows) = (self.right.columns, self.left_rows::<ROWS>(row));
        for column in 0..width {
            let mut tile = [0.0; ROWS];
            for term in 0..self.right.rows {
                let value = self.right.values[term * width + column];
                let factors = self.factors(&left_rows, row, term);
                for offset in 0..ROWS {
                    tile[offset] += factors[offset] * value;
                }
            }
            for offset in 0..ROWS {
                sums[(row + offset) * width + column] += tile[offset];
            }
        }
    }

    /// Slices of exactly the product's depth, so that the inner loop needs no bounds checks.
    #[inline(always)]
    fn left_rows<const ROWS: usize>(&self, row: usize) -> [&[f32]; ROWS] {
        let mut rows = [&[][..]; ROWS];
        if !TRANSPOSED {
            for (offset, slice) in rows.iter_mut().enumerate() {
                *slice = &self.left.values[(row + offset) * self.left.columns..][..self.right.rows];
            }
        }
        rows
    }

    /// The left factor's entries for one term of the sums of a few rows.
    #[inline(always)]
    fn factors<const ROWS: usize>(
        &self,
        left_rows: &[&[f32]; ROWS],
        row: usize,
        term: usize,
    ) -> [f32; ROWS] {
        let mut factors = [0.0; ROWS];
        if TRANSPOSED {
            factors.copy_from_slice(&self.left.values[term * self.left.columns + row..][..ROWS]);
        } else {
            for offset in 0..ROWS {
                factors[offset] = left_rows[offset][term];
            }
        }
        factors
    }
}

#[inline(always)]
fn load<S: Simd, const VECTORS: usize>(simd: S, values: &[f32]) -> [f32x8<S>; VECTORS] {
    let lanes = values[..VECTORS * LANES].as_chunks::<LANES>().0;
    let mut vectors = [f32x8::splat(simd, 0.0); VECTORS];
    for index in 0..VECTORS {
        vectors[index] = f32x8::load_array(simd, lanes[index]);
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_every_shape_match_plain_sums() {
        // Small integers keep every sum exact.
        let numbers =
            |count, step| Vec::from_iter((0..count).map(|at| (at * step % 7) as f32 - 3.0));
        for (rows, columns) in (1..14).flat_map(|rows| [1, 7, 8, 19, 64, 75].map(|n| (rows, n))) {
            let depth = 5;
            let (left, right) = (numbers(rows * depth, 3), numbers(depth * columns, 5));
            let transposed = (0..rows * depth).map(|at| left[at % rows * depth + at / rows]);
            let transposed = Vec::from_iter(transposed);
            let expected = Vec::from_iter((0..rows * columns).map(|at| {
                let term = |k| left[at / columns * depth + k] * right[k * columns + at % columns];
                1.0 + (0..depth).map(term).sum::<f32>()
            }));
            let right = Matrix::new(&right, columns);
            let [mut plain, mut turned] = [(); 2].map(|()| vec![1.0; rows * columns]);
            multiply_add::<false>(Matrix::new(&left, depth), right, &mut plain);
            multiply_add::<true>(Matrix::new(&transposed, rows), right, &mut turned);
            assert_eq!((&plain, &turned), (&expected, &expected), "{rows} by {columns}");
        }
    }
}
