//! `ida_star`, as docs/language/search.md has it.

use super::limits::Meter;
use super::outcome::{Counts, Halt, Route, SearchOutcome};
use super::strategy::{Duplicates, Strategy};
use super::traits::{Arrival, Cost, DropReason, Entry, NONE, NoLookahead, NumberedMove, SearchHooks, World};

/// An entry on the current path. The stack is explicit, so that depth is bounded by the memory limit.
struct StackFrame<W: World> {
    entry: Entry<W>,
    /// The move by which the path goes on.
    via: u32,
    untried: W::Moves,
}

/// Runs depth-first rounds from the first start, each with a higher bound on f.
pub fn ida_star<W: World>(
    world: &W,
    strategy: &Strategy,
    hooks: SearchHooks,
    meter: &mut Meter,
) -> Result<SearchOutcome, Halt> {
    // The commonest search is compiled once more with its rule as a constant.
    let (outcome, rounds) = match (strategy.duplicates, hooks.is_idle() && strategy.depth_limit.is_none()) {
        (Duplicates::AllowExceptParent, true) => {
            search(world, strategy, Duplicates::AllowExceptParent, None, SearchHooks::IDLE, meter)?
        }
        (duplicates, _) => search(world, strategy, duplicates, strategy.depth_limit, hooks, meter)?,
    };
    let generated = outcome.counts.generated + if strategy.count_start { rounds } else { 0 };
    Ok(SearchOutcome { counts: Counts { generated, ..outcome.counts }, ..outcome })
}

/// Returns the outcome and the number of rounds.
#[inline(always)]
fn search<W: World>(
    world: &W,
    strategy: &Strategy,
    duplicates: Duplicates,
    depth_limit: Option<u32>,
    mut hooks: SearchHooks,
    meter: &mut Meter,
) -> Result<(SearchOutcome, u64), Halt> {
    let start = &world.starts()[0];
    let start_h = world.estimate(start)?;

    let mut counts = Counts::default();
    let mut stack: Vec<StackFrame<W>> = Vec::new();
    let mut next_bound = Some(start_h);
    let mut rounds = 0;

    'rounds: while let Some(bound) = next_bound.take() {
        let link = counts.generated.wrapping_add(rounds) as u32;
        rounds += 1;
        hooks.began_round(|| world.exact_cost(bound));
        let mut entry = Entry { state: start.clone(), g: W::Cost::default(), h: start_h, depth: 0, link };
        hooks.notify(world, &entry, |observer, visit| {
            observer.added(visit, NONE, Arrival { via: NONE, age: None }, false)
        })?;
        loop {
            let is_goal = world.is_goal(&entry.state)?;
            let counted = !is_goal || strategy.count_goal;
            if counted {
                meter.admit(
                    &counts,
                    #[inline(always)]
                    || {
                        world.bytes()
                            + stack.len() * (size_of::<StackFrame<W>>() + W::heap_bytes(&entry.state))
                            + hooks.bytes()
                    },
                )?;
                counts.expanded += 1;
            }
            hooks.notify(world, &entry, |observer, visit| observer.expanded(visit, counted))?;
            if is_goal {
                let moves = stack.iter().map(|frame| frame.via).collect();
                let route = Route { start: world.exact_state(start), moves, cost: world.exact_cost(entry.g) };
                return Ok((SearchOutcome { route: Some(route), counts }, rounds));
            }

            // Generate children, backing up when there are none, until one is within the bound.
            let mut resumed = None;
            if depth_limit == Some(entry.depth) {
                let Some(parent) = stack.pop() else { continue 'rounds };
                (entry, resumed) = (parent.entry, Some(parent.untried));
            }
            let mut untried = match resumed {
                Some(untried) => untried,
                None => world.moves(&entry, &NoLookahead)?.0,
            };
            loop {
                let Some(step) = untried.next() else {
                    let Some(parent) = stack.pop() else { continue 'rounds };
                    (entry, untried) = (parent.entry, parent.untried);
                    continue;
                };
                let Some(state) = world.target(&entry.state, &step)? else { continue };
                let via = step.via();
                let is_tried = match duplicates {
                    Duplicates::AllowExceptParent => stack.last().is_none_or(|frame| frame.entry.state != state),
                    Duplicates::AllowExceptPath => {
                        entry.state != state && stack.iter().all(|frame| frame.entry.state != state)
                    }
                    _ => true,
                };
                if !is_tried {
                    continue;
                }
                let Some(cost) = world.price(&entry.state, &step, &state)? else { continue };
                let g = entry.g.plus(cost).ok_or_else(|| world.overflow(&state))?;
                let h = world.estimate_after(&entry, &step, &state)?;
                let f = g.plus(h).ok_or_else(|| world.overflow(&state))?;
                let link = if hooks.is_idle() { 0 } else { counts.generated.wrapping_add(rounds) as u32 };
                let (child, parent) = (Entry { state, g, h, depth: entry.depth + 1, link }, entry.link);
                counts.generated += 1;
                if hooks.counts_frontier {
                    counts.max_depth = counts.max_depth.max(child.depth);
                }
                hooks.notify(world, &child, |observer, visit| {
                    observer.added(visit, parent, Arrival { via, age: None }, false)
                })?;
                if f <= bound {
                    stack.push(StackFrame { entry, via, untried });
                    entry = child;
                    break;
                }
                hooks.dropped(link, DropReason::OverBound);
                next_bound = Some(next_bound.map_or(f, |least| least.min(f)));
            }
        }
    }
    Ok((SearchOutcome { route: None, counts }, rounds))
}
