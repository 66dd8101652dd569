//! The bot's end of the stream: it turns batches of decisions into calls on one `Bot` a game.

use std::cell::Cell;
use std::collections::HashMap;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, mem};

use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Endpoint;

use crate::proto::referee_service_client::RefereeServiceClient;
use crate::proto::{
    self, Answer, Answers, BotMessage, Decision, GameOver, Hello, RefereeMessage, answer,
    bot_message,
};
use crate::{Bot, Game, Move};

const TEXT_LIMIT: usize = 1000;
const BY_HAND: &str = "\
This is a bot for Ryzykanci. The referee starts it, so run this in the bot's folder:

    ryzykanci play . greedy

To start it yourself, say in a debugger, run `ryzykanci play attach greedy` and set the two
variables that it prints.";

/// Plays until the referee ends the stream.
pub fn run<B: Bot>() -> ExitCode {
    let mut games = Games::<B>(HashMap::new());
    serve(B::MAX_GAMES, &mut |message| games.answer(message))
}

/// A generic function is compiled again with each edit of the strategy. This callback is `dyn`, so
/// that the gRPC client is compiled only once.
type Respond<'a> = &'a mut dyn FnMut(RefereeMessage) -> Answers;

fn serve(max_games: i32, respond: Respond) -> ExitCode {
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let (Some(address), Some(token)) = (variable("RYZYKANCI_ADDRESS"), variable("RYZYKANCI_TOKEN"))
    else {
        eprintln!("{BY_HAND}");
        return ExitCode::from(2);
    };
    record_panics();
    match play(&address, Hello { token, max_games }, respond) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("Lost the referee at {address}: {}", root_cause(&*error));
            ExitCode::FAILURE
        }
    }
}

fn play(address: &str, hello: Hello, respond: Respond) -> Result<(), Box<dyn Error>> {
    let endpoint = Endpoint::from_shared(if address.starts_with("unix:") {
        address.to_owned()
    } else {
        format!("http://{address}")
    })?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let channel = runtime.block_on(endpoint.connect())?;
    let mut client = RefereeServiceClient::new(channel).max_decoding_message_size(usize::MAX);

    let (sender, outbox) = mpsc::unbounded_channel();
    // Sending fails only once the stream is over, and the next read tells how it ended.
    let send = |kind| _ = sender.send(BotMessage { kind: Some(kind) });
    send(bot_message::Kind::Hello(hello));
    let call = client.play(UnboundedReceiverStream::new(outbox));
    let mut inbox = runtime.block_on(call)?.into_inner();

    while let Some(message) = runtime.block_on(inbox.message())? {
        send(bot_message::Kind::Answers(respond(message)));
    }
    Ok(())
}

/// The games under way on one stream, by their ids.
///
/// A game is taken out while its bot runs, so that a panic leaves nothing of it behind.
struct Games<B>(HashMap<i32, (B, Game)>);

impl<B: Bot> Games<B> {
    fn answer(&mut self, message: RefereeMessage) -> Answers {
        let share = Duration::from_millis(message.time_per_decision_ms as u64);
        for over in message.finished {
            // The game is over, so a panic has nothing left to cost.
            _ = catch_panic(|| self.finish(over, Instant::now() + share));
        }
        let mut answers = Vec::new();
        for decision in message.decisions {
            let (game_id, started) = (decision.game_id, Instant::now());
            let (kind, note) = match catch_panic(|| self.decide(decision, started + share)) {
                Ok((index, note)) => (answer::Kind::MoveIndex(index), cut(&note)),
                Err(error) => (answer::Kind::Error(cut(&error)), String::new()),
            };
            answers.push(Answer {
                game_id,
                kind: Some(kind),
                note,
                microseconds: started.elapsed().as_micros() as u32,
            });
        }
        Answers { answers }
    }

    /// Returns the index of the bot's move, and its note.
    fn decide(&mut self, decision: Decision, deadline: Instant) -> (i32, String) {
        let (mut bot, mut game) = self.0.remove(&decision.game_id).unwrap_or_else(|| {
            let mut game = Game::new(&decision.start.expect("a new game has a start"));
            game.deadline = deadline;
            (B::new(&mut game), game)
        });
        game.deadline = deadline;
        tell(&mut bot, &mut game, decision.events);

        let view = decision.view.expect("a decision has a view");
        let moves: Vec<Move> = (decision.legal_moves.iter())
            .map(|legal| legal.kind.expect("a legal move is of a known kind"))
            .collect();
        let chosen = bot.choose(&mut game, &view, &moves);
        let Some(index) = moves.iter().position(|&legal| legal == chosen) else {
            panic!("choose returned {chosen:?}, and must return one of {moves:?}");
        };
        let note = mem::take(&mut game.note);
        self.0.insert(decision.game_id, (bot, game));
        (index as i32, note)
    }

    fn finish(&mut self, over: GameOver, deadline: Instant) {
        if let Some((mut bot, mut game)) = self.0.remove(&over.game_id) {
            game.deadline = deadline;
            tell(&mut bot, &mut game, over.events);
            bot.on_end(&mut game, &over.result.unwrap_or_default());
        }
    }
}

/// Passes events on, except those of an unknown kind.
fn tell(bot: &mut impl Bot, game: &mut Game, events: Vec<proto::Event>) {
    for event in events.into_iter().filter_map(|event| event.kind) {
        bot.on_event(game, &event);
        game.observe(event);
    }
}

thread_local! {
    static LAST_PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

/// Keeps each panic's file, line and message, besides printing them with the stack trace.
fn record_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        LAST_PANIC.set(Some(info.to_string()));
        print(info);
    }));
}

fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        let report = LAST_PANIC.take();
        report.unwrap_or_else(|| "another thread panicked: see the bot's log".to_owned())
    })
}

fn cut(text: &str) -> String {
    text.chars().take(TEXT_LIMIT).collect()
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
