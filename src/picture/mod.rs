//! Pictures of a search: in text, as SVG or TikZ, and as a page. All of them draw what the engine recorded.
//!
//! A run comes in, and a string goes out. There are two records of a search: [`Coverage`] has what happened to each
//! cell of a map, and `Replay` has each step with its frontier. `grid_text.rs` is the simplest picture, so begin
//! there. `figure` draws for handouts and sheets, and `page` writes the HTML page that steps through a search.

mod boards;
mod contrast;
mod coverage;
mod figure;
mod frontier_table;
mod grid_text;
pub mod latex;
mod page;
mod replay;
mod road_map;
mod state_label;
mod terrain;
mod text;
mod tree;
mod window;

pub use boards::{boards_side_by_side, shown_states};
pub use contrast::contrast_picture;
pub use coverage::{Coverage, Numbering};
pub use figure::{CellNotes, Drawing, GraphContent, Layouts, is_figure, solved_figure, unsolved_figure};
pub use frontier_table::FrontierTable;
pub use grid_text::{divergence_picture, grid_picture, numbered_grid};
pub use page::{HtmlPage, StudentSearch};
pub use terrain::caption;
