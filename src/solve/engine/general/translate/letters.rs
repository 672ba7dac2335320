//! Texts that are cut and joined, which are kept letter by letter as they have too many values for a table.

use super::symbol::{Symbol, SymbolicList};
use super::tables::Enumeration;
use super::{Translated, Translator};
use crate::lang::expr::{Operation, Value, joined};
use crate::solve::engine::general::builder::{FALSE, ONE, Register, TRUE, ZERO};
use crate::solve::engine::general::program::Opcode;

impl Translator<'_> {
    /// What an `operation` on texts gives. `None` if it has to be looked up.
    pub(super) fn of_texts(&mut self, operation: Operation, arguments: &[Symbol]) -> Translated<Option<Symbol>> {
        let is_spelled_out = arguments.iter().any(Symbol::is_letters);
        Ok(Some(match (operation, arguments) {
            (Operation::Plus, [first, second]) if self.has_letters => {
                let (first, second) = (self.as_list(first)?, self.as_list(second)?);
                Symbol::Letters(self.joined(&first, &second))
            }
            _ if !is_spelled_out => return Ok(None),
            (Operation::In, [part, text]) => Symbol::Bool(self.has_part(text, part)?),
            (Operation::Lower, [text]) => return self.lower_if_ascii(text),
            (Operation::Lines | Operation::Words | Operation::Numbers, _) | (_, []) => return Ok(None),
            (_, [text, rest @ ..]) => {
                let letters = self.as_list(text)?;
                match (operation, self.of_list(operation, &letters, rest)?) {
                    (Operation::Slice | Operation::Reverse, Some(Symbol::List(letters))) => Symbol::Letters(letters),
                    (_, result) => return Ok(result),
                }
            }
        }))
    }

    /// Beyond ASCII, the lower case of a letter can depend on its neighbours, or be two letters.
    fn lower_if_ascii(&mut self, text: &Symbol) -> Translated<Option<Symbol>> {
        let letters = self.as_list(text)?;
        let mut items = letters.items.clone();
        for item in &mut items {
            let possible = self.enumeration(&item.value)?.values;
            if !possible.iter().flatten().all(|letter| letter.as_text().is_ok_and(str::is_ascii)) {
                return Ok(None);
            }
            item.value = self.tabulate(std::slice::from_ref(&item.value), |letter| Operation::Lower.apply(letter))?;
        }
        Ok(Some(Symbol::Letters(SymbolicList { items, length: letters.length }.into())))
    }

    /// Whether `part` is somewhere in `text`.
    fn has_part(&mut self, text: &Symbol, part: &Symbol) -> Translated<Register> {
        let (text, part) = (self.as_list(text)?, self.as_list(part)?);
        let (of_text, of_part) = (self.letters_in_order(&text)?, self.letters_in_order(&part)?);
        let mut is_anywhere = FALSE;
        for offset in 0..=of_text.len() {
            let end = self.code.with_constant(Opcode::Add, part.length, offset as i64);
            let is_too_long = self.code.binary(Opcode::Less, text.length, end);
            let mut is_here = self.code.binary(Opcode::AndNot, TRUE, is_too_long);
            let mut at = ZERO;
            for (letter, wanted) in of_text[offset..].iter().zip(&of_part) {
                let (is_there, is_equal) =
                    (self.code.binary(Opcode::Less, at, part.length), self.equal(letter, wanted)?);
                let differs = self.code.binary(Opcode::AndNot, is_there, is_equal);
                is_here = self.code.binary(Opcode::AndNot, is_here, differs);
                at = self.code.binary(Opcode::Add, at, ONE);
            }
            is_anywhere = self.code.or(is_anywhere, is_here);
            self.spend(0)?;
        }
        Ok(is_anywhere)
    }

    /// The letter at each position that a text can have. Beyond its end they are arbitrary.
    fn letters_in_order(&mut self, text: &SymbolicList) -> Translated<Vec<Symbol>> {
        let mut letters = Vec::new();
        for position in 0..text.items.len() {
            let at = self.code.constant(position as i64);
            let Some(letter) = self.item_at(text, at)? else { break };
            letters.push(letter);
        }
        Ok(letters)
    }

    /// Every text that these letters can spell.
    pub(super) fn spellings(&mut self, text: &SymbolicList) -> Translated<Enumeration> {
        let mut parts = self.letters_in_order(text)?;
        parts.push(Symbol::whole(text.length));
        self.together(&parts, |parts| {
            let (letters, length) = parts.split_at(parts.len() - 1);
            let length = length[0].as_whole().unwrap_or(0).clamp(0, letters.len() as i64);
            Value::text(&joined(&letters[..length as usize], ""))
        })
    }
}
