//! The main program of a QuickJS child: what `js/node/host.js` is to Node, with one runtime for each seat.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::time::Instant;

use rquickjs::context::intrinsic::{Date, Json, MapSet, Promise, Proxy, RegExp, RegExpCompiler, TypedArrays, WeakRef};
use rquickjs::{Context, Ctx, Function, Object, Persistent, Runtime, TypedArray, Value};

use super::allocator::Capped;
use super::bytecode::{self, Bytecode};
use crate::program::Scripts;
use crate::reply::{Outcome, Served, Thrown};
use crate::wire::{self, Seats};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Everything but the compiler.
type BuiltIns = (Date, RegExpCompiler, RegExp, Json, Proxy, MapSet, TypedArrays, Promise, WeakRef);

/// About as many calls deep as V8 allows, with room to spare on the thread's 8 MB.
const STACK_BYTES: usize = 6 << 20;

/// The index of a choice, or a report.
enum Answer {
    Choice(i32),
    Report(String),
}

struct Seat {
    /// What `js/prelude/seat.js` gave. Declared first, because it must be dropped before its runtime.
    functions: Persistent<Object<'static>>,
    context: Context,
}

#[derive(Default)]
struct Host {
    scripts: Option<Scripts>,
    /// The prelude and the bot.
    compiled: Option<(Bytecode, Bytecode)>,
    seats: [Option<Seat>; wire::MAX_SEATS],
}

/// Serves requests until the parent closes the pipe.
pub(super) fn serve() -> Result<()> {
    // Standard output itself would flush at each line break.
    let mut replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let mut requests = io::stdin().lock();
    let (mut host, mut bytes) = (Host::default(), Vec::new());
    let (mut words, mut reports) = (Vec::new(), String::new());
    loop {
        wire::encode(&mut bytes, &words, &[], &reports);
        replies.write_all(&bytes)?;
        bytes.truncate(wire::HEADER_BYTES);
        if requests.read_exact(&mut bytes).is_err() {
            return Ok(());
        }
        bytes.resize(wire::length(&bytes).ok_or("no header")?, 0);
        requests.read_exact(&mut bytes[wire::HEADER_BYTES..])?;
        let (request, text) = wire::decode(&bytes).ok_or("a malformed request")?;
        (words, reports) = host.handle(&request.collect::<Vec<_>>(), text)?;
    }
}

impl Host {
    fn handle(&mut self, request: &[i32], text: &str) -> Result<(Vec<i32>, String)> {
        let (&[kind, seats], input) = request.split_first_chunk().ok_or("a short request")?;
        let (mut words, mut reports) = (Vec::new(), String::new());
        if kind == wire::START {
            self.seats = Default::default();
            if !text.is_empty() {
                self.scripts = Some(serde_json::from_str(text)?);
            }
        }
        let started = Instant::now();
        for index in Seats(seats.try_into()?).iter() {
            let before = Instant::now();
            let answer = match kind {
                wire::LOAD => Answer::Report(self.load(index, *input.first().ok_or("no seed")?, text)?),
                _ => self.seats[index].as_ref().ok_or("no such seat")?.turn(input, text)?,
            };
            words.push(before.elapsed().as_micros() as i32);
            match answer {
                Answer::Choice(choice) => words.push(choice),
                Answer::Report(report) => {
                    words.push(wire::REPORT);
                    reports.extend([&report, "\n"]);
                }
            }
            if started.elapsed() >= wire::SLICE {
                break;
            }
        }
        Ok((words, reports))
    }

    fn load(&mut self, index: usize, seed: i32, setup: &str) -> Result<String> {
        let (prelude, bot) = match &mut self.compiled {
            Some(compiled) => compiled,
            empty => match compile(self.scripts.as_ref().ok_or("no program")?)? {
                Ok(compiled) => empty.insert(compiled),
                Err(thrown) => return Ok(serde_json::to_string(&Served::new(Outcome::Thrown(thrown)))?),
            },
        };
        let context = Context::custom::<BuiltIns>(&new_runtime()?)?;
        let (functions, report) = context.with(|ctx| -> rquickjs::Result<_> {
            bytecode::allow_blocking(&ctx);
            let origin = Instant::now();
            let clock = Function::new(ctx.clone(), move || origin.elapsed().as_secs_f64() * 1000.0)?;
            let seat: Object = prelude.run(&ctx)?.get::<Function>()?.call((setup, seed, clock))?;
            let report = match bot.run(&ctx) {
                Ok(_) => seat.get::<_, Function>("ready")?.call(())?,
                Err(_) => report_error(&seat)?.get()?,
            };
            drain_jobs(&ctx);
            Ok((Persistent::save(&ctx, seat), report))
        })?;
        self.seats[index] = Some(Seat { functions, context });
        Ok(report)
    }
}

impl Seat {
    fn turn(&self, words: &[i32], text: &str) -> rquickjs::Result<Answer> {
        self.context.with(|ctx| {
            let words = TypedArray::<i32>::new_copy(ctx.clone(), words)?;
            let seat = self.functions.clone().restore(&ctx)?;
            // The prelude catches what it can, but QuickJS lets no script catch a failed allocation.
            let answer = seat.get::<_, Function>("turn")?.call((words, text)).or_else(|_| report_error(&seat))?;
            drain_jobs(&ctx);
            answer.as_int().map_or_else(|| answer.get().map(Answer::Report), |choice| Ok(Answer::Choice(choice)))
        })
    }
}

fn report_error<'js>(seat: &Object<'js>) -> rquickjs::Result<Value<'js>> {
    let error = seat.ctx().catch();
    seat.get::<_, Function>("failed")?.call((error,))
}

fn new_runtime() -> rquickjs::Result<Runtime> {
    let runtime = Runtime::new_with_alloc(Capped)?;
    runtime.set_max_stack_size(STACK_BYTES);
    Ok(runtime)
}

/// The inner error is the bot's: its file does not parse.
fn compile(scripts: &Scripts) -> rquickjs::Result<std::result::Result<(Bytecode, Bytecode), Thrown>> {
    Context::full(&new_runtime()?)?.with(|ctx| {
        let prelude = Bytecode::compile(&ctx, &scripts.prelude, "tiltyard")?;
        let bot = Bytecode::compile(&ctx, &scripts.source, &scripts.file_name).map_err(|_| {
            let error = ctx.catch().into_object();
            let field = |name| error.as_ref().and_then(|error| error.get(name).ok()).unwrap_or_default();
            Thrown { name: field("name"), message: field("message"), stack: field("stack") }
        });
        Ok(bot.map(|bot| (prelude, bot)))
    })
}

/// Runs promise callbacks until none is left. As on Node, one that throws is nobody's fault.
fn drain_jobs(ctx: &Ctx) {
    while ctx.drain_jobs().is_err() {
        ctx.catch();
    }
}
