//! What the simulator refuses.

use std::fmt;

use crate::Move;

#[derive(Clone, PartialEq, Eq)]
pub enum Error {
    /// The rules do not allow this move now.
    IllegalMove(Move),
    /// No game has such a deck, table, view or event. The text says why.
    Impossible(String),
}

impl Error {
    pub fn impossible(why: impl Into<String>) -> Self {
        Self::Impossible(why.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::IllegalMove(illegal) => write!(f, "{illegal:?} is not legal now"),
            Self::Impossible(why) => f.write_str(why),
        }
    }
}

/// The same text, since that is what `unwrap` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Fails with `why` unless `condition` holds.
pub(crate) fn require(condition: bool, why: &str) -> Result<(), Error> {
    if condition {
        Ok(())
    } else {
        Err(Error::impossible(why))
    }
}
