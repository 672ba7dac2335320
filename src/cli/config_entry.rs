//! Reads one value of `scn.toml` as the type that its key wants.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use glob::Pattern;
use toml::de::DeValue;

use crate::base::source::wording::one_of;

/// An entry is a key with its value. Each way of reading it fails with a message that says what the value must be.
pub struct Entry<'a> {
    pub key: &'a str,
    pub value: &'a DeValue<'a>,
}

impl Entry<'_> {
    pub fn must_be(&self, what: &str) -> String {
        format!("`{}` must be {what}", self.key)
    }

    pub fn whole(&self) -> Option<u64> {
        let integer = self.value.as_integer()?;
        u64::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    pub fn between(&self, least: u64, most: u64) -> Result<u64, String> {
        let whole = self.whole().filter(|whole| (least..=most).contains(whole));
        whole.ok_or_else(|| self.must_be(&format!("a whole number from {least} to {most}")))
    }

    pub fn positive(&self) -> Result<f64, String> {
        let number = self.whole().map(|whole| whole as f64).or_else(|| self.value.as_float()?.as_str().parse().ok());
        number.filter(|number| *number > 0.0).ok_or_else(|| self.must_be("a number, more than 0"))
    }

    pub fn switch(&self) -> Result<bool, String> {
        self.value.as_bool().ok_or_else(|| self.must_be("`true` or `false`"))
    }

    /// A string, for which a whole number may stand.
    pub fn text_or_digits(&self) -> Result<String, String> {
        let digits = self.whole().map(|whole| whole.to_string());
        self.value.as_str().map(String::from).or(digits).ok_or_else(|| self.must_be("a string"))
    }

    pub fn choice(&self, known: &[&'static str]) -> Result<&'static str, String> {
        let chosen = known.iter().copied().find(|word| self.value.as_str() == Some(word));
        chosen.ok_or_else(|| self.must_be(&one_of(known)))
    }

    /// A list that is not empty, or one string alone.
    fn strings(&self) -> Result<Vec<&str>, String> {
        if let Some(only) = self.value.as_str() {
            return Ok(vec![only]);
        }
        let items = self.value.as_array().filter(|items| !items.is_empty());
        let strings = items.and_then(|items| items.iter().map(|item| item.get_ref().as_str()).collect());
        strings.ok_or_else(|| self.must_be("a list of strings"))
    }

    pub fn command(&self) -> Result<Vec<OsString>, String> {
        match self.value.as_str() {
            Some(text) => command_words(text),
            None => Ok(self.strings()?.into_iter().map(OsString::from).collect()),
        }
    }

    /// A command whose program, if it is a path, leads from `folder`.
    pub fn program_from(&self, folder: &Path) -> Result<Vec<OsString>, String> {
        let mut words = self.command()?;
        if Path::new(&words[0]).components().count() > 1 {
            words[0] = std::path::absolute(folder.join(&words[0])).map_err(|error| error.to_string())?.into();
        }
        Ok(words)
    }

    /// `folder` is the one that they lead from.
    pub fn paths(&self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        Ok(self.strings()?.into_iter().map(|path| folder.join(path)).collect())
    }

    pub fn patterns(&self) -> Result<Vec<Pattern>, String> {
        let pattern = |text: &str| {
            Pattern::new(text.trim_start_matches("./")).map_err(|error| format!("this is no pattern: {}", error.msg))
        };
        self.strings()?.into_iter().map(pattern).collect()
    }
}

/// A command written as one string is split into words as a shell would, but nothing is expanded.
pub fn command_words(text: &str) -> Result<Vec<OsString>, String> {
    let words = shlex::split(text).ok_or("a quote in this command is never closed")?;
    match words.iter().find(|word| ["&&", "||", "|", ";", ">", "<"].contains(&word.as_str())) {
        Some(sign) => Err(format!("no shell is involved, so `{sign}` means nothing; to have one, write `sh -c '…'`")),
        None if words.is_empty() => Err("this command is empty".into()),
        None => Ok(words.into_iter().map(OsString::from).collect()),
    }
}
