use crate::project::*;

#[test]
fn it_is_found_upward_and_its_paths_are_its_own() {
    let project = Project::new()
        .file("scn.toml", "paths = [\"specs\"]")
        .file("specs/hill.scn", HILL)
        .file("deep/er/r.scn", ROMANIA);
    let below = |arguments| Ran::of(project.command(arguments).current_dir(project.path("deep/er")));
    below("check").exits(0).says("specs/hill.scn");
    below("check r.scn").exits(0).omits("hill");
}

#[test]
fn a_run_and_a_flag_win_over_it() {
    let project =
        Project::new().file("other.toml", "jobs = 1\n[limits]\nexpanded = 2").file("scenarios/hill.scn", HILL);
    project.scn("check").exits(0);
    project.scn("check --config other.toml").exits(2).says("limit of 2 expansions");
    project.scn("check --config other.toml --set 'limit expanded 100'").exits(0);
    project.scn("check --config missing.toml").exits(2).says("missing.toml");
}

#[test]
fn a_wrong_key_or_value_is_pointed_at() {
    let cases = [
        ("jobs = 2\n[limits]\nsecnds = 3", "scn.toml:3:1", "did you mean `seconds`"),
        ("timeout = 3", "scn.toml:1:1", "under `[grade]`"),
        ("jobs = 0", "scn.toml:1:8", "1 or more"),
        ("[limits]\nseconds = nan", "scn.toml:2:11", "more than 0"),
        ("paths = [“a”]", "scn.toml:1:", "curly quote"),
        ("[grade]\nbuild = \"make && make test\"", "scn.toml:2:9", "no shell"),
    ];
    for (text, place, message) in cases {
        Project::new()
            .file("scn.toml", text)
            .file("scenarios/hill.scn", HILL)
            .scn("check")
            .exits(2)
            .says(place)
            .says(message);
    }
}
