//! `phiscope adapt`: practice, saved agents, lesions and events.

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::{assert_refused, result};

fn number(run: &Value, name: &str) -> f64 {
    run["metrics"][name].as_f64().unwrap_or_else(|| panic!("{name} in {}", run["metrics"]))
}

#[test]
fn the_agents_that_come_with_it_heal_if_they_have_memory() {
    let run = result(Path::new("."), "adapt --model practised --cell riiu,gru,mlp --seed 7");
    for cell in ["riiu", "gru"] {
        let own = |name: &str| number(&run, &format!("{cell}_{name}"));
        assert!(
            own("useful_before") > 0.98
                && own("useful_final") >= 0.95
                && own("repair_steps") <= 13.0
        );
        assert!(own("swapped_useful_final") >= 0.9 && own("swapped_repair_steps") <= 13.0);
        // A dead actuator is soon left alone, and the self-model is trained only on those that are used.
        let (all, dead) = (own("self_model_accuracy"), own("self_model_faulty_accuracy"));
        assert!(dead > 0.8 && (4.0 * all - dead) / 3.0 > 0.99, "{all} and {dead}");
        assert!(own("causal_percent") > 0.0);
        assert!((own("parameters") / number(&run, "mlp_parameters") - 1.0).abs() < 0.02);
    }
    assert_eq!(run["metrics"]["mlp_repair_status"], "not recovered");
    assert_eq!(number(&run, "mlp_causal_percent"), 0.0);
    assert!(number(&run, "mlp_self_model_faulty_accuracy") < 0.3);

    // Swapped actuators stay in use.
    let swapped =
        result(Path::new("."), "adapt --model practised --cell gru --seed 7 --fault swapped");
    assert!(number(&swapped, "self_model_faulty_accuracy") > 0.99);

    let lesioned = result(Path::new("."), "adapt --model practised --seed 7 --lesion recurrence");
    assert_eq!(
        number(&lesioned, "useful_final"),
        number(&run, "riiu_without_recurrence_useful_final")
    );
    assert!(number(&lesioned, "useful_final") < number(&run, "riiu_useful_final"));
}

#[test]
fn practice_teaches_and_a_saved_agent_is_examined_again() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let fresh = result(folder, "adapt --cell elman --hidden 24 --meta 4 --updates 250 --save m");
    let curve = fresh["series"]["practice_useful"].as_array().unwrap();
    assert!(curve[0].as_f64().unwrap() < 0.5 && number(&fresh, "useful_before") > 0.9);
    let again = result(folder, "adapt --model m --out r.json");
    assert_eq!((&again["metrics"], &again["settings"]["hidden"]), (&fresh["metrics"], &24.into()));
    assert_eq!(result(folder, "run r.json")["metrics"], fresh["metrics"]);

    result(folder, "ngram --save text");
    fs::write(folder.join("short"), &fs::read(folder.join("m")).unwrap()[..2000]).unwrap();
    for (command, words) in [
        ("adapt --model text", "\"ngram\", and not an agent"),
        ("adapt --model short", "cut short"),
        ("adapt --model m --cell gru", "no gru, but only elman"),
        ("adapt --model m --save m", "input"),
        ("adapt --cell mlp --lesion meta", "needs an RIIU"),
        ("adapt --watch 9 --events dead-left-1,dead-right-2", "leaves no route"),
        ("adapt --events dead-left-1", "needs watch"),
        ("score m --text hello", "adapt"),
    ] {
        assert_refused(folder, command, &[words]);
    }
}

#[test]
fn a_novice_has_nothing_to_repair_and_a_divergence_is_told() {
    let status = |flags| {
        result(Path::new("."), &format!("adapt --hidden 8 --meta 2 {flags}"))["metrics"]["repair_status"].to_string()
    };
    assert!(status("--updates 1").contains("nothing to repair"));
    assert!(status("--updates 50 --learning-rate 1000").contains("diverged at"));
}

#[test]
fn a_watched_agent_meets_its_events_and_lasts() {
    let run = result(
        Path::new("."),
        "adapt --model practised --watch 600 --events dead-up-20,renew-400,swap-up-left-420",
    );
    let useful = Vec::from_iter(
        run["series"]["watch_useful"]
            .as_array()
            .unwrap()
            .iter()
            .map(|share| share.as_f64().unwrap()),
    );
    let mean = |steps: std::ops::Range<usize>| {
        useful[steps.clone()].iter().sum::<f64>() / steps.len() as f64
    };
    assert!(mean(10..20) > 0.97 && mean(20..22) < 0.9 && mean(350..400) > 0.9);
    assert!(mean(405..420) > 0.97 && mean(420..422) < 0.8 && mean(550..600) > 0.9);
}
