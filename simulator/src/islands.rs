//! Groups the bodies that touch each other, directly or through others.

/// Fills `island_of` with the lowest index in the island of each of `count` bodies.
pub fn label_islands(
    island_of: &mut Vec<usize>,
    count: usize,
    touching: impl Iterator<Item = [usize; 2]>,
) {
    island_of.clear();
    island_of.extend(0..count);
    for pair in touching {
        let [a, b] = pair.map(|body| island_of[body]);
        for island in island_of.iter_mut().filter(|island| **island == a.max(b)) {
            *island = a.min(b);
        }
    }
}
