//! An `alternative` block of one run.

use std::sync::{Arc, OnceLock};

use crate::check::model::Run;
use crate::lang::syntax::Setting;

/// An alternative is a second set of conventions under which a program is right.
pub struct Alternative {
    pub setting: Arc<Setting>,
    /// The run under it, expecting its own results. That takes a search, so marking fills it in when it is needed.
    pub run: OnceLock<Run>,
}

impl Alternative {
    pub(super) fn new(setting: &Arc<Setting>) -> Self {
        Self { setting: setting.clone(), run: OnceLock::new() }
    }
}
