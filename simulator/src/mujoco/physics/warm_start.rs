//! Which contact rows pushed in the last step. The solver tries those first, which changes how
//! soon it finds the solution, and not the solution.

use arrayvec::ArrayVec;

/// Tells a group of contact rows from the others of its body, from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContactKey(u32);

impl ContactKey {
    /// `other` numbers what the collider touches, and `feature` the point among theirs.
    #[inline(always)]
    pub fn new(collider: usize, other: usize, feature: u8) -> Self {
        Self((other as u32) << 16 | (collider as u32) << 12 | u32::from(feature) << 2)
    }

    /// The key of one of the contact's three groups.
    #[inline(always)]
    pub fn of_group(self, group: usize) -> Self {
        Self(self.0 | group as u32)
    }
}

/// A bit for each row of each group. Groups beyond the capacity count as new.
#[derive(Clone, Debug, Default)]
pub struct ActiveRows(ArrayVec<(ContactKey, u8), 48>);

impl ActiveRows {
    /// A new contact is taken to stick, with all its rows.
    #[inline(always)]
    pub fn guess(&self, key: ContactKey) -> u8 {
        self.0.iter().find(|entry| entry.0 == key).map_or(0b1111, |entry| entry.1)
    }

    #[inline(always)]
    pub fn remember(&mut self, key: ContactKey, rows: u8) {
        self.0.try_push((key, rows)).ok();
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
