//! tare's hook in Criterion. It runs a benchmark as often as tare asks, in place of Criterion's
//! warm-up, sampling and analysis. `protocol.go` in tare's package harness has the messages.

use std::fs::OpenOptions;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a benchmark is warmed up, which is at least one call.
const WARM_UP: Duration = Duration::from_millis(5);

/// Two readings of the clock that are closer than this have had no other process's turn between them.
const GAP: Duration = Duration::from_micros(20);

static CONNECTION: Mutex<Option<BufReader<TcpStream>>> = Mutex::new(None);

static CLOCK: Mutex<Clock> = Mutex::new(Clock {
    read: None,
    used: Duration::ZERO,
    began: Duration::ZERO,
    timed: Duration::ZERO,
    intervals: 0,
});

/// The CPU time of what Criterion times. Asking the system takes as long as many a
/// benchmark's iteration, so between readings that are close, the wall clock stands in.
struct Clock {
    read: Option<Instant>,
    /// The process's CPU time at the last reading, and at the start of the open interval.
    used: Duration,
    began: Duration,
    timed: Duration,
    intervals: u64,
}

impl Clock {
    fn advance(&mut self, now: Instant) {
        match self.read.map(|read| now.duration_since(read)) {
            Some(passed) if passed < GAP => self.used += passed,
            _ => self.used = cpu_time(),
        }
        self.read = Some(now);
    }
}

#[cfg(target_os = "linux")]
fn cpu_time() -> Duration {
    use std::os::raw::{c_int, c_long};
    const PROCESS_CPUTIME: c_int = 2;
    extern "C" {
        fn clock_gettime(clock: c_int, time: *mut [c_long; 2]) -> c_int;
    }
    let mut time = [0; 2];
    // SAFETY: the array has the layout of a timespec, and outlives the call.
    unsafe { clock_gettime(PROCESS_CPUTIME, &mut time) };
    Duration::new(time[0] as u64, time[1] as u32)
}

/// Only on Linux do the sides share a CPU.
#[cfg(not(target_os = "linux"))]
fn cpu_time() -> Duration {
    Duration::ZERO
}

/// Stands in for `Instant::now` where Criterion starts its timer.
pub(crate) fn start() -> Instant {
    let mut clock = CLOCK.lock().unwrap();
    clock.advance(Instant::now());
    clock.began = clock.used;
    drop(clock);
    Instant::now()
}

/// Stands in for `Instant::elapsed` where Criterion stops its timer.
pub(crate) fn end(started: Instant) -> Duration {
    let now = Instant::now();
    let wall = now.duration_since(started);
    let mut clock = CLOCK.lock().unwrap();
    clock.advance(now);
    let used = clock.used.saturating_sub(clock.began);
    clock.timed += if wall < GAP { wall } else { used.min(wall) };
    clock.intervals += 1;
    wall
}

/// Does with a benchmark what tare orders. It returns false if tare has not started this process.
/// `bench` runs so many iterations, and returns their measure in `unit`.
pub(crate) fn serve(name: &str, unit: &str, bench: &mut dyn FnMut(u64) -> f64) -> bool {
    let arrival = format!("{{\"at\": {}}}", quote(name));
    if let Ok(path) = std::env::var("TARE_WORKER_LIST") {
        let mut list = OpenOptions::new().append(true).open(path).unwrap();
        writeln!(list, "{}", arrival).unwrap();
        return true;
    }
    if std::env::var_os("TARE_WORKER").is_none() {
        return false;
    }
    let mut order = ask(&arrival);
    loop {
        let words: Vec<&str> = order.split_whitespace().collect();
        let answer = match words[..] {
            ["warm"] => warm_up(bench),
            ["run", n, batches] => run(bench, unit, n.parse().unwrap(), batches.parse().unwrap()),
            ["leave"] => return true,
            // tare has hung up.
            _ => std::process::exit(0),
        };
        order = ask(&answer);
    }
}

fn warm_up(bench: &mut dyn FnMut(u64) -> f64) -> String {
    let began = Instant::now();
    // A benchmark that times itself may take no time at all.
    for doublings in 0..24 {
        bench(1 << doublings);
        if began.elapsed() > WARM_UP {
            break;
        }
    }
    String::from("{\"warm\": true}")
}

fn run(bench: &mut dyn FnMut(u64) -> f64, unit: &str, iterations: u64, batches: u64) -> String {
    {
        let mut clock = CLOCK.lock().unwrap();
        clock.timed = Duration::ZERO;
        clock.intervals = 0;
    }
    let began = Instant::now();
    let amount: f64 = (0..batches)
        .map(|batch| bench((iterations + batch) / batches))
        .sum();
    let elapsed = began.elapsed().as_nanos();
    let clock = CLOCK.lock().unwrap();
    let measure = if unit == "ns" {
        format!("\"wall\": {}", amount)
    } else {
        format!(
            "\"wall\": {}, \"unit\": {}, \"amount\": {}",
            elapsed,
            quote(unit),
            amount
        )
    };
    format!(
        "{{\"iterations\": {}, {}, \"cpu\": {}, \"elapsed\": {}, \"own_clock\": {}}}",
        iterations,
        measure,
        clock.timed.as_nanos(),
        elapsed,
        clock.intervals == 0
    )
}

/// Sends a message, and returns the order that follows, which is empty if tare has hung up.
fn ask(message: &str) -> String {
    let mut connection = CONNECTION.lock().unwrap();
    let reader = connection.get_or_insert_with(connect);
    let mut order = String::new();
    let line = format!("{}\n", message);
    if reader.get_mut().write_all(line.as_bytes()).is_ok() {
        reader.read_line(&mut order).ok();
    }
    order
}

fn connect() -> BufReader<TcpStream> {
    let address = std::env::var("TARE_WORKER").unwrap();
    let (port, token) = address.split_once(' ').unwrap();
    let mut stream = TcpStream::connect(("127.0.0.1", port.parse::<u16>().unwrap())).unwrap();
    stream.set_nodelay(true).unwrap();
    let pid = std::process::id();
    writeln!(stream, "{{\"token\": \"{}\", \"pid\": {}}}", token, pid).unwrap();
    BufReader::new(stream)
}

/// Writes a text as JSON.
fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\0'..='\x1f' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
