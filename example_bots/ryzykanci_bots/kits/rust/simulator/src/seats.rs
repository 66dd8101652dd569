//! Sets of seats.

use std::fmt;

use crate::piles::members;

pub const MAX_SEATS: usize = 5;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Seats(pub(crate) u8);

impl Seats {
    pub const NONE: Self = Self(0);

    /// The seats from 0 to `count - 1`.
    #[inline]
    pub fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, seat: usize) -> bool {
        seat < MAX_SEATS && self.0 & (1 << seat) != 0
    }

    #[inline]
    pub fn with(self, seat: usize) -> Self {
        Self(self.0 | (1 << seat))
    }

    #[inline]
    pub fn without(self, seat: usize) -> Self {
        Self(self.0 & !(1 << seat))
    }

    /// Sorted.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        members(self.0.into())
    }

    /// The next one clockwise, which is `seat` itself if there is no other.
    #[inline]
    pub(crate) fn after(self, seat: usize) -> usize {
        let later = self.0 & (u8::MAX << (seat + 1));
        (if later == 0 { self.0 } else { later }).trailing_zeros() as usize
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<T: IntoIterator<Item = usize>>(seats: T) -> Self {
        seats.into_iter().fold(Self::NONE, Self::with)
    }
}

impl fmt::Debug for Seats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
