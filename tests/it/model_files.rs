//! Saved models: scoring, writing and exporting with them, and files that are no model.

use std::{fs, path::Path};

use phiscope::corpus::{Corpus, spell};
use safetensors::{Dtype, tensor::TensorView};
use serde_json::Value;
use tempfile::tempdir;

use crate::support::{assert_refused, phiscope, result};

const BUDGET: &str = "--train-chars 20000 --valid-chars 3000 --test-chars 0";
const RESERVOIR: &str =
    "reservoir --backend cpu --units 40 --measure ridge,logistic --batch 256 --epochs 3";

fn train(folder: &Path, training: &str) -> Value {
    let corpus = Corpus::sample();
    fs::write(folder.join("valid.txt"), spell(corpus.splits([3000; 3]).valid)).unwrap();
    result(folder, &format!("{training} {BUDGET} --save model"))
}

#[test]
fn every_model_scores_as_it_did_in_training_and_writes() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let channels = format!(
        "{RESERVOIR} --attention-gain 0.3 --quadratic-gain 0.3 --blocks 2 --variant mean-field"
    );
    for (training, readout, metric) in [
        ("ngram --order 3", "", "valid_bpc"),
        ("ngram --order 8 --smoothing kneser-ney", "", "valid_bpc"),
        (
            "transformer --width 8 --context 20 --batch 8 --steps 200 --learning-rate 0.01",
            "",
            "valid_bpc",
        ),
        (RESERVOIR, "--readout ridge", "ridge_valid_bpc"),
        (&channels, "", "logistic_valid_bpc"),
    ] {
        let trained = train(folder, training)["metrics"][metric].as_f64().unwrap();
        let scored = result(folder, &format!("score model valid.txt {readout}"));
        assert!((scored["bpc"].as_f64().unwrap() - trained).abs() < 1e-3, "{training}: {scored}");

        let write = |flags: &str| result(folder, &format!("continue model {readout} {flags}"));
        // A letter at a time, the same text is about as surprising.
        let text = fs::read_to_string(folder.join("valid.txt")).unwrap().replace(' ', ",");
        let read = write(&format!("{text} --length 0"))["prompt_bpc"].as_f64().unwrap();
        assert!((read - trained).abs() < 0.08, "{training}: {read} for {trained}");

        let first = write("Thé --length 50");
        assert_eq!(first["prompt"], "the");
        assert_eq!(first["continuation"].as_str().unwrap().len(), 50);
        assert_eq!(write("the --length 50"), first);
        assert_ne!(write("the --length 50 --seed 1"), first);
        assert_eq!(write("the --temperature 0"), write("the --temperature 0 --seed 1"));
    }
}

#[test]
fn a_damaged_or_foreign_file_is_named_as_such() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    train(folder, "ngram --order 2");
    let model = fs::read(folder.join("model")).unwrap();
    let flipped = |at: usize| [&model[..at], &[model[at] ^ 1], &model[at + 1..]].concat();
    let order = model.windows(7).position(|bytes| bytes == b"order=2").unwrap() + 6;
    let tensor = TensorView::new(Dtype::U8, vec![1], &[0]).unwrap();
    for (bytes, words) in [
        (vec![], "not a safetensors file"),
        (b"plain text, and no model at all".to_vec(), "not a safetensors file"),
        (model[..model.len() - 1].to_vec(), "cut short"),
        (flipped(model.len() - 1), "checksum"),
        (flipped(order), "checksum"),
        (safetensors::serialize([("weight", tensor)], None).unwrap(), "not a model that phiscope"),
    ] {
        fs::write(folder.join("bad"), bytes).unwrap();
        for command in [
            "score bad valid.txt",
            "continue bad",
            "export bad out",
            "transformer --checkpoint bad",
        ] {
            assert_refused(folder, command, &["\"bad\"", words]);
        }
    }
    // Wherever a bit of the header falls, the file is refused or is still the same model.
    let sound = phiscope(folder, "score model valid.txt").stdout;
    for at in (0..600).step_by(7) {
        fs::write(folder.join("bad"), flipped(at)).unwrap();
        let run = phiscope(folder, "score bad valid.txt");
        assert!(run.code == Some(2) || run.stdout == sound, "byte {at}: {}", run.stderr);
    }
    assert!(!folder.join("out").exists());
    assert_refused(folder, "continue missing", &["missing", "could not be read"]);
    assert_refused(folder, "continue model --readout ridge", &["only a reservoir"]);
    assert_refused(folder, "score model --text a", &["1 usable", "at least 2"]);
    assert_refused(folder, "export model out --states valid.txt", &["only a reservoir"]);
}

#[test]
fn the_exported_weights_give_the_exported_states() {
    fn read<T: npyz::Deserialize>(folder: &Path, name: &str, shape: &[u64]) -> Vec<T> {
        let file = fs::File::open(folder.join(format!("out/{name}.npy"))).unwrap();
        let array = npyz::NpyFile::new(file).unwrap();
        assert_eq!(array.shape(), shape);
        array.into_vec().unwrap()
    }
    let folder = tempdir().unwrap();
    let folder = folder.path();
    train(folder, RESERVOIR);
    assert_eq!(phiscope(folder, "export model out --states valid.txt --chars 50").code, Some(0));
    let sources: Vec<u32> = read(folder, "recurrent.sources", &[40, 10]);
    let weights: Vec<f32> = read(folder, "recurrent.weight", &[40, 10]);
    let input: Vec<f32> = read(folder, "input.weight", &[40, 27]);
    let states: Vec<f32> = read(folder, "states", &[50, 40]);
    read::<f32>(folder, "logistic.weight", &[27, 41]);

    let mut h = vec![0.0; 40];
    for (symbol, state) in read::<u8>(folder, "symbols", &[50]).into_iter().zip(states.chunks(40)) {
        let unit = |i: usize| {
            let echo: f32 =
                (10 * i..10 * i + 10).map(|k| weights[k] * h[sources[k] as usize]).sum();
            (echo + input[27 * i + usize::from(symbol)]).tanh()
        };
        h = (0..40).map(unit).collect();
        phiscope::nn::check::assert_close(state, &h, 1e-5);
    }
}
