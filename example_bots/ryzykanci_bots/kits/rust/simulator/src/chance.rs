//! Everything that is left to luck.

/// Decides shuffles, the open threats and a Sandstorm's loss. [`Random`] is the usual one.
pub trait Chance {
    /// One of the numbers from 0 to `bound - 1`, each as likely.
    fn below(&mut self, bound: usize) -> usize;

    /// Fisher and Yates's shuffle, from the front.
    fn shuffle<T>(&mut self, things: &mut [T]) {
        for next in 0..things.len().saturating_sub(1) {
            things.swap(next, next + self.below(things.len() - next));
        }
    }

    /// An index into `weights`, in proportion to them.
    fn weighted(&mut self, weights: &[f64]) -> usize {
        const STEPS: usize = 1 << 30;
        let mut lot = weights.iter().sum::<f64>() * self.below(STEPS) as f64 / STEPS as f64;
        let found = weights.iter().position(|weight| {
            lot -= weight;
            lot < 0.0
        });
        found.unwrap_or(0)
    }
}

/// A quick generator, SplitMix64. A copy has the same luck ahead of it.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ (bits >> 31)
    }
}

impl Chance for Random {
    /// For bounds below 2³².
    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        (((self.next_u64() >> 32) * bound as u64) >> 32) as usize
    }
}
