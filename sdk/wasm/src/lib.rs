//! What Python calls. `sdk/ryzykanci/simulator/wasm.py` is the other side.
//!
//! Python asks `request` for room, writes its arguments there, and calls one of the functions in
//! `exports!`. That returns where its answer lies. A call costs about 30 µs, so each does a batch.
//! Nothing is kept between calls, but for the games of a vector environment.

mod environment;
mod features;
mod losses;
mod memory;
mod observation;
mod outlook;
mod policy;
mod wire;
mod worlds;

use std::cell::RefCell;
use std::panic;

use simulator::Error;

use crate::wire::Reader;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ANSWER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

#[derive(Clone, Copy)]
enum Status {
    Done,
    IllegalMove,
    Impossible,
}

#[unsafe(no_mangle)]
pub extern "C" fn request(size: usize) -> *mut u8 {
    panic::set_hook(Box::new(|info| PANIC.set(info.to_string())));
    REQUEST.with_borrow_mut(|request| {
        request.resize(size, 0);
        request.as_mut_ptr()
    })
}

/// The message of the panic that caused a trap.
#[unsafe(no_mangle)]
pub extern "C" fn panic_message() -> u64 {
    PANIC.with_borrow(|text| located(Status::Done, text.as_bytes()))
}

/// From the top: 2 bits of status, 30 of size and 32 of address.
fn located(status: Status, bytes: &[u8]) -> u64 {
    (status as u64) << 62 | (bytes.len() as u64) << 32 | bytes.as_ptr() as u64
}

fn answer(job: fn(&mut Reader, &mut Vec<u8>) -> Result<(), Error>) -> u64 {
    ANSWER.with_borrow_mut(|answer| {
        answer.clear();
        let status = match REQUEST.with_borrow(|request| job(&mut Reader(request), answer)) {
            Ok(()) => Status::Done,
            Err(Error::IllegalMove(illegal)) => {
                answer.clear();
                wire::put_move(answer, illegal);
                Status::IllegalMove
            }
            Err(Error::Impossible(why)) => {
                *answer = why.into_bytes();
                Status::Impossible
            }
        };
        located(status, answer)
    })
}

macro_rules! exports {
    ($($module:ident::$name:ident),* $(,)?) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $name() -> u64 {
            answer($module::$name)
        }
    )*};
}

exports! {
    features::feature_names,
    worlds::evaluate,
    worlds::sample,
    worlds::deal,
    worlds::load,
    worlds::apply,
    worlds::step,
    worlds::play_out,
    worlds::read,
    environment::reset_games,
    environment::step_games,
}
