//! Times scenarios against hand-written drivers for the `pathfinding` crate. See docs/performance.md.
//!
//!     cargo bench -- [--maps FOLDER] [--rounds N] [WORKLOAD…]

mod calls;
mod class;
mod editing;
mod hill;
mod loops;
mod maps;
mod probes;
mod puzzles;
mod reading;
mod riddles;
mod roads;
mod robots;
mod scaling;
mod spaces;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

#[derive(Parser)]
struct Options {
    /// Only workloads whose names contain one of these
    names: Vec<String>,
    /// A folder with den520d and random512-10-0 from the Moving AI benchmarks, in place of made-up maps
    #[arg(long)]
    maps: Option<PathBuf>,
    /// How often each side runs; its best time counts
    #[arg(long, default_value = "3")]
    rounds: NonZeroUsize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Solves some problems, and returns their costs.
type Solver = Box<dyn Fn() -> Vec<f64>>;

/// A name, and how to make the data once it is wanted.
type Workload = (&'static str, Box<dyn Fn() -> Sides>);

struct Sides {
    scn: Solver,
    driver: Solver,
    /// The part of what `scn` does that is not to be counted, as the driver has its data ready.
    loading: Option<Solver>,
}

impl Sides {
    fn new(scn: impl Fn() -> Vec<f64> + 'static, driver: impl Fn() -> Vec<f64> + 'static) -> Self {
        Self { scn: Box::new(scn), driver: Box::new(driver), loading: None }
    }
}

#[derive(Clone, Copy, Default)]
struct Cost {
    time: Duration,
    bytes: usize,
}

impl Cost {
    fn megabytes(self) -> f64 {
        self.bytes as f64 / f64::from(1 << 20)
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.3} s, {:.1} MB", self.time.as_secs_f64(), self.megabytes())
    }
}

fn checker() -> scn::Checker {
    scn::Checker::new().jobs(NonZeroUsize::MIN)
}

fn costs_of(report: &scn::Report) -> Vec<f64> {
    assert_eq!(report.status(), scn::Status::Passed, "{report}");
    report.runs().map(|run| run.number("cost").expect("every workload has a path")).collect()
}

fn through_text(text: String) -> impl Fn() -> Vec<f64> {
    move || costs_of(&checker().check_text("workload.scn", &text))
}

fn measure<T>(work: impl FnOnce() -> T) -> (T, Cost) {
    // The thread of the last check frees its storage as it ends.
    std::thread::sleep(Duration::from_millis(100));
    ALLOCATOR.reset_peak_usage();
    let (before, started) = (ALLOCATOR.current_usage(), Instant::now());
    let result = work();
    (result, Cost { time: started.elapsed(), bytes: ALLOCATOR.peak_usage().saturating_sub(before) })
}

fn compare(name: &str, sides: &Sides, rounds: usize) {
    let round = |_| {
        let [(own, own_cost), (theirs, their_cost)] = [measure(&sides.scn), measure(&sides.driver)];
        let agree = own.len() == theirs.len() && own.iter().zip(&theirs).all(|(a, b)| (a - b).abs() <= 1e-9 * b);
        assert!(agree, "{name}: the costs differ");
        [own_cost, their_cost, sides.loading.as_ref().map(|loading| measure(loading).1).unwrap_or_default()]
    };
    let rounds: Vec<[Cost; 3]> = (0..rounds).map(round).collect();
    let [own, theirs, loading] =
        [0, 1, 2].map(|side| rounds.iter().map(|round| round[side]).min_by_key(|cost| cost.time).unwrap());
    // The peak of memory is in the loading, so that stays in.
    let own = Cost { time: own.time.saturating_sub(loading.time), ..own };
    let share =
        if theirs.megabytes() < 0.1 { "-".into() } else { format!("{:.2}", own.megabytes() / theirs.megabytes()) };
    println!("| {name} | {own} | {theirs} | {:.2} | {share} |", theirs.time.div_duration_f64(own.time));
}

fn main() {
    let options = Options::parse();
    let is_wanted = |name: &str| options.names.is_empty() || options.names.iter().any(|part| name.contains(part));
    let map = |real: &'static str, made_up: &'static str, style| -> Workload {
        match options.maps.clone() {
            Some(folder) => (real, Box::new(move || maps::from_files(&folder, real))),
            None => (made_up, Box::new(move || maps::made_up(style))),
        }
    };
    let workloads: [Workload; 17] = [
        ("hill", Box::new(hill::classic)),
        map("den520d", "caves", maps::Style::Caves),
        map("random512-10-0", "random map", maps::Style::Scattered),
        ("Korf, A*", Box::new(puzzles::a_star)),
        ("Korf, IDA*", Box::new(puzzles::ida_star)),
        ("hill, other rules", Box::new(hill::respelled)),
        ("Korf, linear conflict", Box::new(puzzles::linear_conflict)),
        ("crucible", Box::new(robots::crucible)),
        ("twelve dots", Box::new(robots::dots)),
        ("cost by position", Box::new(hill::by_position)),
        ("Hanoi", Box::new(riddles::hanoi)),
        ("pancakes", Box::new(riddles::pancakes)),
        ("roads, uniform cost", Box::new(roads::uniform_cost)),
        ("roads, straight line", Box::new(roads::straight_line)),
        ("roads, rounded line", Box::new(roads::rounded_line)),
        ("Klotski", Box::new(riddles::klotski)),
        ("letters", Box::new(riddles::letters)),
    ];
    println!("| Workload | scn | pathfinding | Times as fast | Share of memory |\n|---|---|---|---|---|");
    for (name, sides) in workloads.iter().filter(|(name, _)| is_wanted(name)) {
        compare(name, &sides(), options.rounds.get());
    }
    if is_wanted("spaces") {
        spaces::report(options.rounds.get());
    }
    if is_wanted("scaling") {
        scaling::report(options.rounds.get());
    }
    if is_wanted("editing") {
        editing::report();
    }
    if is_wanted("reading") {
        reading::report();
    }
    if is_wanted("loops") {
        loops::report(options.rounds.get());
    }
    if is_wanted("calls") {
        calls::report(options.rounds.get());
    }
    if is_wanted("probes") {
        probes::report(options.rounds.get());
    }
    if is_wanted("class") {
        class::report();
    }
}
