use super::{Arrival, Cost, Counts, Duplicates, Entry, Halt, Meter, NONE, Outcome, Route, Strategy, Watcher, World};

/// An entry on the current path. The stack is explicit, so that depth is bounded by the memory limit.
struct Frame<W: World> {
    entry: Entry<W>,
    via: u32,
    untried: W::Moves,
}

pub fn ida_star<W: World>(
    world: &W,
    strategy: &Strategy,
    mut watcher: Watcher,
    meter: &mut Meter,
) -> Result<Outcome, Halt> {
    let start = &world.starts()[0];
    let start_h = world.estimate(start)?;
    let frame_bytes = size_of::<Frame<W>>() + world.exact_state(start).heap_bytes();
    let duplicates = strategy.duplicates;
    let mut counts = Counts::default();
    let mut above: Vec<Frame<W>> = Vec::new();
    let mut next_bound = Some(start_h);
    let mut rounds = 0;

    'rounds: while let Some(bound) = next_bound.take() {
        let link = counts.generated.wrapping_add(rounds) as u32;
        rounds += 1;
        let entry = Entry { state: start.clone(), g: W::Cost::default(), h: start_h, depth: 0, link };
        watcher.tell(world, &entry, |observer, visit| {
            observer.added(visit, NONE, Arrival { via: NONE, age: None }, false)
        })?;
        let mut top = Frame { entry, via: NONE, untried: world.moves(start) };
        loop {
            let is_goal = world.is_goal(&top.entry.state);
            let counted = !is_goal || strategy.count_goal;
            if counted {
                meter.admit(&counts, || above.len() * frame_bytes + watcher.bytes())?;
                counts.expanded += 1;
            }
            watcher.tell(world, &top.entry, |observer, visit| observer.expanded(visit, counted))?;
            if is_goal {
                let moves = above.iter().chain([&top]).skip(1).map(|frame| frame.via).collect();
                let route = Route { start: world.exact_state(start), moves, cost: world.exact_cost(top.entry.g) };
                return Ok(Outcome { route: Some(route), counts });
            }

            // Generate children, backing up when there are none, until one is within the bound.
            let child = loop {
                let Some(via) = top.untried.next() else {
                    let Some(parent) = above.pop() else { continue 'rounds };
                    top = parent;
                    continue;
                };
                let parent = &top.entry;
                let Some(state) = world.target(&parent.state, via) else { continue };
                let is_tried = match duplicates {
                    Duplicates::AllowExceptParent => above.last().is_none_or(|frame| frame.entry.state != state),
                    Duplicates::AllowExceptPath => {
                        parent.state != state && above.iter().all(|frame| frame.entry.state != state)
                    }
                    _ => true,
                };
                if !is_tried {
                    continue;
                }
                let Some(cost) = world.price(&parent.state, via, &state)? else { continue };
                let g = parent.g.plus(cost).ok_or_else(|| world.overflow(&state))?;
                let h = world.estimate_after(parent, via, &state)?;
                let f = g.plus(h).ok_or_else(|| world.overflow(&state))?;
                let entry =
                    Entry { state, g, h, depth: parent.depth + 1, link: counts.generated.wrapping_add(rounds) as u32 };
                counts.generated += 1;
                counts.max_depth = counts.max_depth.max(entry.depth);
                let parent = parent.link;
                watcher.tell(world, &entry, |observer, visit| {
                    observer.added(visit, parent, Arrival { via, age: None }, false)
                })?;
                if f <= bound {
                    break Frame { untried: world.moves(&entry.state), entry, via };
                }
                watcher.dropped(entry.link);
                next_bound = Some(next_bound.map_or(f, |least| least.min(f)));
            };
            above.push(std::mem::replace(&mut top, child));
        }
    }
    Ok(Outcome { route: None, counts })
}
