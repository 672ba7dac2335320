//! Other values for a `let` or a variable that is written as a whole number, or as a list of them.

use std::sync::Arc;

use super::example::{Example, WrittenNumbers, written_numbers};
use super::part::{EdgeCase, ProblemPart, SettingText, SharedPart, Sizes};
use super::rng::SeededRng;
use crate::base::source::wording::quote;
use crate::lang::syntax::{Key, Setting};

/// The traits that the examples' values for one setting have in common.
struct NumberProfile {
    key: Key,
    /// The line, up to its value.
    before: String,
    is_list: bool,
    least: i64,
    most: i64,
    shortest: usize,
    longest: usize,
    keeps_length: bool,
    is_ascending: bool,
    are_distinct: bool,
    /// Each is some order of the numbers from `least` on, as a pile of pancakes is.
    is_shuffled: bool,
}

/// A random value for a setting: one number, or a list.
#[derive(Clone)]
struct MadeUpNumbers {
    profile: Arc<NumberProfile>,
    items: Vec<i64>,
}

/// A part that varies `setting` of the first example, if that is written as numbers.
pub fn numbers(setting: &Setting, examples: &[Example], keeps_length: bool) -> Option<SharedPart> {
    let WrittenNumbers { items, is_list, expr } = written_numbers(setting)?;
    let others = examples.iter().filter_map(|example| written_numbers(example.settings.get(&setting.key)?));
    let all: Vec<Vec<i64>> = others.filter(|other| other.is_list == is_list).map(|other| other.items).collect();
    let (least, most) = (*all.iter().flatten().min()?, *all.iter().flatten().max()?);
    let ascending = |items: &[i64]| Vec::from_iter(items.iter().copied().collect::<std::collections::BTreeSet<_>>());
    let is_ascending = all.iter().all(|items| items.is_sorted());
    let is_shuffled =
        !is_ascending && all.iter().all(|items| ascending(items).into_iter().eq((least..).take(items.len())));
    let lengths = all.iter().map(Vec::len).filter(|&length| !keeps_length || length == items.len());
    let profile = NumberProfile {
        key: setting.key.clone(),
        before: setting.span.text()[..expr.span.range().start - setting.span.range().start].into(),
        is_list,
        // One value gives no range, and a handout is likelier to bound it above than below.
        least: if least == most && least > 0 { (least + 1) / 2 } else { least },
        most,
        shortest: lengths.clone().min()?,
        longest: lengths.max()?,
        keeps_length,
        is_ascending,
        are_distinct: all.iter().all(|items| ascending(items).len() == items.len()),
        is_shuffled,
    };
    (profile.least < most).then(|| Arc::new(MadeUpNumbers { profile: Arc::new(profile), items }) as SharedPart)
}

impl MadeUpNumbers {
    fn with(&self, mut items: Vec<i64>) -> SharedPart {
        if self.profile.is_ascending {
            items.sort_unstable();
        }
        Arc::new(Self { profile: self.profile.clone(), items })
    }

    fn in_order(&self, length: usize) -> Vec<i64> {
        (self.profile.least..).take(if self.profile.keeps_length { self.items.len() } else { length }).collect()
    }

    fn can_take(&self, items: &[i64], number: i64) -> bool {
        !(self.profile.are_distinct && items.contains(&number))
    }
}

impl ProblemPart for MadeUpNumbers {
    fn lines(&self) -> Vec<SettingText> {
        let NumberProfile { key, before, is_list, .. } = &*self.profile;
        let items = self.items.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        let text = if *is_list { format!("{before}[{items}]") } else { format!("{before}{items}") };
        vec![SettingText { key: key.clone(), text }]
    }

    fn drawn(&self, size: usize, rng: &mut SeededRng) -> SharedPart {
        let NumberProfile { least, most, shortest, longest, .. } = *self.profile;
        if self.profile.is_shuffled {
            let mut items = self.in_order(size.max(2));
            rng.shuffle(&mut items);
            return self.with(items);
        }
        let (length, mut items) = (rng.between(shortest, longest), Vec::new());
        while items.len() < length {
            let number = rng.whole(least, most);
            items.extend(self.can_take(&items, number).then_some(number));
        }
        self.with(items)
    }

    fn changed(&self, rng: &mut SeededRng) -> SharedPart {
        let (mut items, at) = (self.items.clone(), rng.below(self.items.len()));
        let number = rng.whole(self.profile.least, self.profile.most);
        if self.profile.is_shuffled {
            items.swap(at, rng.below(self.items.len()));
        } else if self.can_take(&items, number) {
            items[at] = number;
        }
        self.with(items)
    }

    fn smaller(&self) -> Vec<SharedPart> {
        let NumberProfile { least, shortest, is_shuffled, keeps_length, .. } = &*self.profile;
        let mut smaller = Vec::new();
        let can_shorten = !keeps_length && self.items.len() > if *is_shuffled { 2 } else { *shortest };
        for (at, &item) in self.items.iter().enumerate() {
            if can_shorten {
                let mut rest = self.items.clone();
                rest.remove(at);
                rest.iter_mut().filter(|other| *is_shuffled && **other > item).for_each(|other| *other -= 1);
                smaller.push(self.with(rest));
            }
            for lower in [*least, least.midpoint(item), item - 1] {
                if !is_shuffled && (*least..item).contains(&lower) && self.can_take(&self.items, lower) {
                    let mut items = self.items.clone();
                    items[at] = lower;
                    smaller.push(self.with(items));
                }
            }
        }
        smaller
    }

    fn edge_case(&self, case: EdgeCase, size: usize, rng: &mut SeededRng) -> Option<SharedPart> {
        match case {
            // A list of another length may have no path only because the rules were not written for it.
            EdgeCase::NoPath if self.profile.is_shuffled => Some(self.drawn(self.profile.longest, rng)),
            EdgeCase::StartAtGoal if self.profile.is_shuffled => Some(self.with(self.in_order(size.max(2)))),
            _ => None,
        }
    }

    fn range(&self) -> Option<String> {
        let NumberProfile { key: Key::Let(name) | Key::State(name), least, most, is_shuffled: false, .. } =
            &*self.profile
        else {
            return None;
        };
        Some(format!("{} from {least} to {most}", quote(name)))
    }

    fn sizes(&self) -> Option<Sizes> {
        let largest = self.profile.longest;
        self.profile.is_shuffled.then_some(Sizes { least: 2, small: largest.clamp(4, 6), largest })
    }
}
