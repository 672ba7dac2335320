//! What the tree keeps, and that the grammar and the keywords agree.

use super::keywords::{KEYWORDS, Key, Placement};
use super::parser::parse_file;
use super::tree::{BlockKind, Content, File, TopLevelItem};
use crate::base::source::{Source, Span};

fn parse(text: &str) -> File {
    parse_file(&Source::new("a.scn", text.into()))
}

#[test]
fn the_tree_keeps_comments_order_brackets_and_what_is_unreadable() {
    let scenario =
        "scenario \"a#\" { # two\n  expect ((1 + 2)) * 3; oops\n  use b\n  case \"c\" { cost 1 }\n  search astar\n}";
    let file = parse(&format!("# one\nimport \"b.scn\"\n{scenario}\nrules c {{ cost (1 }}\n"));
    assert_eq!(file.comments.iter().map(Span::text).collect::<Vec<_>>(), ["# one", "# two"]);
    let [
        TopLevelItem::Import { span: import, .. },
        TopLevelItem::Block(block),
        TopLevelItem::Unreadable { span: broken, .. },
    ] = &file.items[..]
    else {
        panic!("the items are not those that are written")
    };
    assert_eq!(
        [import.text(), block.span.text(), broken.text()],
        ["import \"b.scn\"", scenario, "rules c { cost (1 }\n"]
    );
    let statements: Vec<&str> = block.statements.iter().map(|statement| statement.span.text()).collect();
    assert_eq!(statements, ["expect ((1 + 2)) * 3", "oops", "use b", "case \"c\" { cost 1 }", "search astar"]);
    assert!(matches!(block.statements[1].content, Content::Unreadable(_)));
    let sum = block.expects[0].condition.children().next().unwrap();
    assert_eq!([sum.span.text(), sum.bare.text()], ["((1 + 2))", "1 + 2"]);
}

#[test]
fn the_grammar_reads_each_keywords_examples_as_the_table_says() {
    for keyword in KEYWORDS {
        for example in keyword.examples.iter().map(|example| example.replace('…', "")) {
            let file = parse(&match keyword.place {
                Placement::File => example.clone(),
                _ if matches!(keyword.key, Some(Key::Partial | Key::Needs)) => {
                    format!("question \"a\" {{ {example} }}")
                }
                _ => format!("scenario \"a\" {{ {example} }}"),
            });
            assert!(file.errors(true).chain(file.errors(false)).next().is_none(), "{example}");
            for block in file.blocks(BlockKind::Scenario).chain(file.blocks(BlockKind::Question)) {
                assert!(block.errors.is_empty(), "{example}");
                assert!(keyword.key.iter().all(|key| block.settings[0].key == *key), "{example}");
            }
        }
    }
}

#[test]
fn the_manual_lists_every_keyword_from_a_to_z() {
    let page = include_str!("../../../docs/reference/settings.md");
    let listed: Vec<&str> = page.lines().filter_map(|line| line.strip_prefix("## `")?.strip_suffix('`')).collect();
    let mut keywords: Vec<&str> = super::KEYWORDS.iter().map(|keyword| keyword.word).collect();
    keywords.sort_unstable();
    keywords.dedup();
    assert_eq!(listed, keywords);
}
