# Made from the settings tables by `cargo xtask docs`.

from collections.abc import Callable, Sequence
from typing import Literal

from ._inputs import Input
from ._registry import Text
from ._result import Result

def reservoir(
    *,
    attention_gain: float = 0.0,
    quadratic_gain: float = 0.0,
    rho: float = 0.95,
    input_scale: float = 1.0,
    units: int = 256,
    blocks: int = 1,
    topology: Literal["random", "ring", "small-world", "modular"] = 'random',
    rewiring: float = 0.1,
    modules: int = 4,
    weights: Input = '',
    weights_hash: Text = '',
    scale_weights: bool | Literal["off", "on"] = True,
    variant: Literal["plain", "heterogeneous", "mean-field"] = 'plain',
    leak: float = 1.0,
    bias_scale: float = 0.2,
    fan_in: int = 10,
    seed: int = 0,
    phi_measure: Literal["geometric", "mismatched-decoding", "whole-minus-sum", "stochastic-interaction", "mutual-information"] = 'stochastic-interaction',
    cut: Literal["projected", "units", "searched"] = 'projected',
    normalize: bool | Literal["off", "on"] = False,
    phi_dimensions: int = 0,
    backend: Literal["auto", "cpu", "gpu"] = 'auto',
    lambda_: float = 0.01,
    measure: str | Sequence[Literal["ridge", "depth", "phi", "causal", "lyapunov", "logistic", "retrieval", "anatomy"]] = 'ridge,depth,phi,causal,lyapunov',
    whitening: bool | Literal["off", "on"] = False,
    learning_rate: float = 0.003,
    batch: int = 0,
    epochs: int = 20,
    patience: int = 3,
    memory: int = 2000,
    state_format: Literal["auto", "f32"] = 'auto',
    corpus: Input = 'sample',
    corpus_hash: Text = '',
    train_chars: int = 300000,
    valid_chars: int = 200000,
    test_chars: int = 200000,
    preset: Literal["paper", "plain", "quadratic-0.5", "quadratic-1", "quadratic-2", "attention", "both", "blocks-4", "blocks-16", "blocks-64", "mean-field-16", "mean-field-64", "heterogeneous-16"] | Sequence[str] | None = None,
    keep_model: bool = False,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Measure a reservoir's integration, prediction and memory on a text.

    Args:
        attention_gain: Strength of the attention channel: the newest state attends over the last
            32. It is a number from 0 to 10.
        quadratic_gain: Strength of the quadratic channel: the pairwise products of 32 units, fed
            back to all. It is a number from 0 to 10.
        rho: Spectral radius of the recurrent weights: how strongly the past echoes. It is a number
            from 0 to 10.
        input_scale: Size of the input weights. It is a number from 0 to 1000.
        units: Number of units in the reservoir. It is a whole number from 1 to 16,384.
        blocks: Number of equal blocks that the reservoir is cut into, with no weights between them.
            It is a whole number from 1 to 16,384.
        topology: Which units each unit reads, within its block: any, its neighbours on a ring,
            those with a few far ones among them, or mostly those of its own module. It is one of
            random, ring, small-world, modular.
        rewiring: In a small world or in modules, the share of the wires that go far. It is a number
            from 0 to 1.
        modules: In the modular topology, the number of modules. It is a whole number from 2 to
            16,384.
        weights: Your own recurrent weights in place of drawn ones: a square matrix as CSV or .npy,
            whose row i holds the weights into unit i, or a list of edges as source,target,weight. A
            file's contents may be given as bytes, and its numbers as an array.
        weights_hash: Refuse weights whose hash does not begin like this. Results and links carry
            it.
        scale_weights: Whether your own weights are scaled to the spectral radius ρ, or used as they
            are.
        variant: How blocks relate: all at ρ, at radii spread around ρ, or each fed the blocks' mean
            state. With one block the three are the same. It is one of plain, heterogeneous, mean-
            field.
        leak: Share of each unit's state that a step replaces. It is a number from 0.01 to 1.
        bias_scale: Size of the biases. It is a number from 0 to 1000.
        fan_in: Recurrent weights into each unit, at most a block's width. It is a whole number from
            1 to 256.
        seed: Seed of every random draw. It is a whole number from 0 to 4,294,967,295.
        phi_measure: Which Φ proxy. The Φ paper's is stochastic interaction, which also counts noise
            that the parts merely share. It is one of geometric, mismatched-decoding, whole-minus-
            sum, stochastic-interaction, mutual-information.
        cut: Where the Φ proxy cuts: between halves of one projection of all units, as the Φ paper
            does; between halves of the units; or at the weakest cut between eight runs of units. It
            is one of projected, units, searched.
        normalize: Search by Φ for each dimension of the smaller part. Raw Φ favours a lopsided cut.
        phi_dimensions: Dimensions that the state is projected to for Φ. With 0 they are half the
            units, and at most 100. It is a whole number from 0 to 128.
        backend: Where to compute. With auto, a large job takes the GPU if that wins a short trial.
            It is one of auto, cpu, gpu.
        lambda_: Ridge penalty of the next-character readout, added to the summed Gram matrix. It is
            a number from 0 to 1000000000.
        measure: What to measure: next-character prediction, decode depth, the Φ paper's proxy,
            causal integration, the Lyapunov exponent, prediction by a trained (logistic) readout
            and by looking up stored states, and every measure of Φ at once. It is one or more of
            ridge, depth, phi, causal, lyapunov, logistic, retrieval, anatomy.
        whitening: Train the logistic readout on whitened states, and average its weights over each
            epoch. On a long text it needs far fewer epochs. It is not the papers' recipe.
        learning_rate: Adam's learning rate for the logistic readout. It is a number from 0 to 1000.
        batch: Characters in each of the logistic readout's steps. With 0 it suits the length of the
            training text, from 16 up to the papers' 8,192. It is a whole number from 0 to
            1,048,576.
        epochs: Train the logistic readout for at most this many epochs. It is a whole number from 1
            to 10,000.
        patience: Stop the logistic readout after this many epochs without gain. It is a whole
            number from 1 to 10,000.
        memory: Megabytes for the logistic fit, or for retrieval's stored states. The fit makes the
            states that it has no room for again in each epoch. It is a whole number from 1 to
            1,000,000.
        state_format: How the logistic fit keeps its states. With auto they are rounded to bytes
            where that does not show in the result. It is one of auto, f32.
        corpus: The text: sample, text8, a file (- is standard input), or a folder that holds
            train.txt, valid.txt and test.txt. A file's contents may be given as bytes, and its
            numbers as an array.
        corpus_hash: Refuse a corpus whose hash does not begin like this. Results, and links to your
            own text, carry it so that they are never replayed on another text by mistake.
        train_chars: Train on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        valid_chars: Validate on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        test_chars: Test on at most this many characters. With 0 there is no test figure. It is a
            whole number from 0 to 1,000,000,000.
        preset: Named settings, applied before the other keywords: paper (The papers' size, batch,
            budget and corpus); plain (Plain reservoir); quadratic-0.5 (Quadratic gain 0.5);
            quadratic-1 (Quadratic gain 1); quadratic-2 (Quadratic gain 2); attention (Attention
            gain 1); both (Both gains 1); blocks-4 (4 blocks); blocks-16 (16 blocks); blocks-64 (64
            blocks); mean-field-16 (16 blocks, mean-field); mean-field-64 (64 blocks, mean-field);
            heterogeneous-16 (16 blocks, heterogeneous).
        keep_model: Give the result the trained `model`.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def forecast(
    signal: Input = 'lorenz',
    *,
    channels: Sequence[str] | None = None,
    attention_gain: float = 0.0,
    quadratic_gain: float = 0.0,
    rho: float = 0.8,
    input_scale: float = 0.1,
    units: int = 256,
    blocks: int = 1,
    topology: Literal["random", "ring", "small-world", "modular"] = 'random',
    rewiring: float = 0.1,
    modules: int = 4,
    weights: Input = '',
    weights_hash: Text = '',
    scale_weights: bool | Literal["off", "on"] = True,
    variant: Literal["plain", "heterogeneous", "mean-field"] = 'plain',
    leak: float = 1.0,
    bias_scale: float = 0.2,
    fan_in: int = 10,
    seed: int = 0,
    phi_measure: Literal["geometric", "mismatched-decoding", "whole-minus-sum", "stochastic-interaction", "mutual-information"] = 'stochastic-interaction',
    cut: Literal["projected", "units", "searched"] = 'projected',
    normalize: bool | Literal["off", "on"] = False,
    phi_dimensions: int = 8,
    backend: Literal["auto", "cpu", "gpu"] = 'auto',
    signal_hash: Text = '',
    target: Text = '',
    inputs: Text = '',
    horizon: int = 1,
    lambda_: float = 0.0,
    steps: int = 15000,
    beyond: int = 0,
    measure: str | Sequence[Literal["forecast", "baselines", "free-run", "memory", "phi", "causal", "lyapunov", "anatomy"]] = 'forecast,baselines,free-run,memory,phi,causal,lyapunov',
    model: Input = '',
    model_hash: Text = '',
    columns: Text = '',
    exclude: Text = '',
    time_column: Text = '',
    trial_column: Text = '',
    condition_column: Text = '',
    gaps: Literal["refuse", "break"] = 'refuse',
    header: Literal["auto", "yes", "no"] = 'auto',
    skip_rows: int = 0,
    decimal: Literal["auto", "point", "comma"] = 'auto',
    layout: Literal["auto", "time-channels", "channels-time", "trials-channels-time", "trials-time-channels", "channels-time-trials", "channels-trials-time", "time-channels-trials", "time-trials-channels"] = 'auto',
    dataset: Text = '',
    detect: bool | Literal["off", "on"] = True,
    preset: Literal["plain", "long-echo", "short-echo", "chaotic"] | Sequence[str] | None = None,
    keep_model: bool = False,
    keep_predictions: bool = False,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Forecast a signal with a reservoir: a built-in one, or your own table.

    Args:
        signal: The signal: lorenz, mackey-glass, narma10, or a table with a column for each
            variable and a row for each moment (- is standard input). A file's contents may be given
            as bytes, and its numbers as an array. An array is time × channels or trials × channels
            × time. A DataFrame will do too.
        channels: The names of an array's channels.
        attention_gain: Strength of the attention channel: the newest state attends over the last
            32. It is a number from 0 to 10.
        quadratic_gain: Strength of the quadratic channel: the pairwise products of 32 units, fed
            back to all. It is a number from 0 to 10.
        rho: Spectral radius of the recurrent weights: how strongly the past echoes. It is a number
            from 0 to 10.
        input_scale: Size of the input weights. It is a number from 0 to 1000.
        units: Number of units in the reservoir. It is a whole number from 1 to 16,384.
        blocks: Number of equal blocks that the reservoir is cut into, with no weights between them.
            It is a whole number from 1 to 16,384.
        topology: Which units each unit reads, within its block: any, its neighbours on a ring,
            those with a few far ones among them, or mostly those of its own module. It is one of
            random, ring, small-world, modular.
        rewiring: In a small world or in modules, the share of the wires that go far. It is a number
            from 0 to 1.
        modules: In the modular topology, the number of modules. It is a whole number from 2 to
            16,384.
        weights: Your own recurrent weights in place of drawn ones: a square matrix as CSV or .npy,
            whose row i holds the weights into unit i, or a list of edges as source,target,weight. A
            file's contents may be given as bytes, and its numbers as an array.
        weights_hash: Refuse weights whose hash does not begin like this. Results and links carry
            it.
        scale_weights: Whether your own weights are scaled to the spectral radius ρ, or used as they
            are.
        variant: How blocks relate: all at ρ, at radii spread around ρ, or each fed the blocks' mean
            state. With one block the three are the same. It is one of plain, heterogeneous, mean-
            field.
        leak: Share of each unit's state that a step replaces. It is a number from 0.01 to 1.
        bias_scale: Size of the biases. It is a number from 0 to 1000.
        fan_in: Recurrent weights into each unit, at most a block's width. It is a whole number from
            1 to 256.
        seed: Seed of every random draw. It is a whole number from 0 to 4,294,967,295.
        phi_measure: Which Φ proxy. The Φ paper's is stochastic interaction, which also counts noise
            that the parts merely share. It is one of geometric, mismatched-decoding, whole-minus-
            sum, stochastic-interaction, mutual-information.
        cut: Where the Φ proxy cuts: between halves of one projection of all units, as the Φ paper
            does; between halves of the units; or at the weakest cut between eight runs of units. It
            is one of projected, units, searched.
        normalize: Search by Φ for each dimension of the smaller part. Raw Φ favours a lopsided cut.
        phi_dimensions: Dimensions that the state is projected to for Φ. With 0 they are half the
            units, and at most 100. It is a whole number from 0 to 128.
        backend: Where to compute. With auto, a large job takes the GPU if that wins a short trial.
            It is one of auto, cpu, gpu.
        signal_hash: Refuse a table whose hash does not begin like this. Results and links carry it.
        target: The columns to forecast, such as x,z. By default, all of them.
        inputs: The columns that the reservoir reads. By default, all of them.
        horizon: How many rows ahead to forecast. It may be 0 for a target that is not among the
            inputs. It is a whole number from 0 to 1,000.
        lambda_: Ridge penalty of the readout, added to the summed Gram matrix. With 0 it is the
            power of ten that does best on the validation part. It is a number from 0 to 1000000000.
        steps: How many steps of a built-in signal are simulated. It is a whole number from 1 to
            20,000,000.
        beyond: Add this many rows to the predictions, past the signal's end, by feeding forecasts
            back. It is a whole number from 0 to 100,000.
        measure: What to measure: the forecast, two simple forecasts to compare it with, a run that
            is fed its own forecasts, memory capacity, the Φ paper's proxy, causal integration, the
            Lyapunov exponent, and every measure of Φ at once. It is one or more of forecast,
            baselines, free-run, memory, phi, causal, lyapunov, anatomy.
        model: Forecast with a model that --save wrote, and fit nothing. The whole signal is then
            the test, and the model's own settings are used for the reservoir and the columns. A
            file's contents may be given as bytes, and its numbers as an array.
        model_hash: Refuse a model whose hash does not begin like this. Results carry it.
        columns: The columns to measure, such as Fz,Cz,5-8. By default, all that hold signals.
        exclude: Columns to leave out, listed likewise.
        time_column: The column of times, or none. By default it is found by its dates or its steps.
        trial_column: A column whose value changes with each trial, or none. No transition crosses
            trials. By default, one named trial or epoch.
        condition_column: A column of conditions to compare, or none. By default, one named
            condition, or an EDF file's annotations.
        gaps: Whether to refuse an empty cell or a jump in time, or take it as a break between
            trials. It is one of refuse, break.
        header: Whether the first row names the columns. It is one of auto, yes, no.
        skip_rows: Rows above the table that are not part of it. A plain title is found without
            this. It is a whole number from 0 to 1,000.
        decimal: The decimal mark. It is one of auto, point, comma.
        layout: What the axes of an array or a table are, in order. By default, the longest is time.
            It is one of auto, time-channels, channels-time, trials-channels-time, trials-time-
            channels, channels-time-trials, channels-trials-time, time-channels-trials, time-trials-
            channels.
        dataset: The array or sheet to read, where a file has several. By default, the largest.
        detect: Whether to recognize markers, held values, uneven clocks and channels in rows. With
            off, a table is read as version 0.1.0 read it.
        preset: Named settings, applied before the other keywords: plain (Plain reservoir); long-
            echo (A long echo); short-echo (A short echo and a strong input); chaotic (A chaotic
            reservoir).
        keep_model: Give the result the trained `model`.
        keep_predictions: Give the result its `predictions`.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def phi(
    data: Input | None = None,
    *,
    paired: Text = '',
    rate: float | None = None,
    channels: Sequence[str] | None = None,
    phi_measure: Literal["geometric", "mismatched-decoding", "whole-minus-sum", "stochastic-interaction", "mutual-information"] = 'geometric',
    lag: int = 1,
    order: Text = 'auto',
    components: int = 0,
    atoms: bool | Literal["off", "on"] = False,
    cut: Literal["searched", "halves"] = 'searched',
    rank_cuts: Literal["corrected", "plug-in"] = 'corrected',
    normalize: bool | Literal["off", "on"] = False,
    partition: Text = '',
    lag_time: float = 0.0,
    time_step: float = 0.0,
    lags: int = 10,
    window: int = 0,
    window_step: int = 0,
    clean: Literal["auto", "off"] = 'auto',
    band: Text = '',
    downsample: int = 1,
    difference: bool | Literal["off", "on"] = False,
    data_hash: Text = '',
    coupling: float = 0.3,
    one_way: float = 0.0,
    memory_gap: float = 0.0,
    mixing: float = 0.0,
    shared_noise: float = 0.3,
    samples: int = 5000,
    seed: int = 0,
    columns: Text = '',
    exclude: Text = '',
    time_column: Text = '',
    trial_column: Text = '',
    condition_column: Text = '',
    gaps: Literal["refuse", "break"] = 'refuse',
    header: Literal["auto", "yes", "no"] = 'auto',
    skip_rows: int = 0,
    decimal: Literal["auto", "point", "comma"] = 'auto',
    layout: Literal["auto", "time-channels", "channels-time", "trials-channels-time", "trials-time-channels", "channels-time-trials", "channels-trials-time", "time-channels-trials", "time-trials-channels"] = 'auto',
    dataset: Text = '',
    detect: bool | Literal["off", "on"] = True,
    preset: Literal["both", "coupled", "one-way", "noise", "mixed", "apart"] | Sequence[str] | None = None,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Measure the Φ of your own time series, at its weakest cut.

    Args:
        data: The time series: a CSV, TSV or .npy file with a column for each variable (- is
            standard input), pair for two simulated nodes, or simulated-eeg for eight simulated
            channels. A group has several, one a line. A file's contents may be given as bytes, and
            its numbers as an array. An array is time × channels or trials × channels × time. A
            DataFrame will do too. A list or a dict of recordings is a group, in which a recording
            may also be a dict with an array for each condition.
        paired: Two conditions to compare within each subject, such as rest,task. They are in each
            file, or in two files whose names differ by just those words. By default, the two
            conditions that the files have.
        rate: Samples a second, in place of time_step.
        channels: The names of an array's channels.
        phi_measure: Which Φ to report and to search by. Geometric Φ alone scores 0 where parts only
            share noise. Every measure counts sources that the sensors mix. It is one of geometric,
            mismatched-decoding, whole-minus-sum, stochastic-interaction, mutual-information.
        lag: Rows from the past to the present. It is a whole number from 1 to 1,000,000,000.
        order: How many rows the past holds, from 1 to 32. With auto, as many as the signal needs.
        components: If not 0, measure this many principal components in place of the columns, as
            wide or noiseless states need. Each part of a given cut gets its share of them. It is a
            whole number from 0 to 256.
        atoms: Also give the information atoms of every pair of variables. The command atoms gives
            them alone, and faster.
        cut: Search for the cut in two that loses least, or split the columns in order. It is one of
            searched, halves.
        rank_cuts: Whether the search takes each cut's bias off its Φ. A wide cut has more bias, so
            without that an empty one may be missed. It is one of corrected, plug-in.
        normalize: Search by Φ for each variable of the smaller part. Raw Φ favours cutting off one
            variable.
        partition: Your own partition in place of the cut, such as Fz,Cz;Pz,Oz. Columns that it
            leaves out are one more part.
        lag_time: If not 0, the lag in the time column's unit, which for dates is the second. It is
            a number from 0 to 1000000000000000.
        time_step: If not 0, the time between rows, for a table with no time column. It is a number
            from 0 to 1000000000000000.
        lags: Also give each measure at this many lags, spread from 1 to twice the lag or more. It
            is a whole number from 0 to 200.
        window: If not 0, also measure in a sliding window of this many rows. It is a whole number
            from 0 to 1,000,000,000.
        window_step: Rows from one window to the next. With 0 it is half a window. It is a whole
            number from 0 to 1,000,000,000.
        clean: Whether to remove outliers, missing-value flags, steady waves such as mains hum, a
            trend and trials' means, where the data have them. It is one of auto, off.
        band: Keep only these frequencies, such as 1-40. They are in cycles a unit of time, which
            for seconds is hertz, or in cycles a row if the time is not known. A filter biases Φ.
        downsample: Measure the mean of each so many rows. The lag and the window then count those
            means. It is a whole number from 1 to 100,000.
        difference: Measure each row's change from the one before, as suits a level that wanders.
        data_hash: Refuse a file whose hash does not begin like this. Results and links carry it, so
            that they are never replayed on other data by mistake.
        coupling: The weight of each simulated node's past in the other's present. It is a number
            from 0 to 0.59.
        one_way: The share by which B's weight in A is less than the coupling. At 1, only A acts on
            B. It is a number from 0 to 1.
        memory_gap: The weight of each simulated node's own past is 0.4 plus this for A, and less
            this for B. It is a number from 0 to 0.55.
        mixing: How much of each simulated node the other's sensor picks up. With a memory gap, that
            looks like coupling. It is a number from 0 to 0.9.
        shared_noise: The correlation of the two simulated nodes' noise. It is a number from 0 to
            0.99.
        samples: How many steps of the two nodes are simulated. It is a whole number from 20 to
            1,000,000.
        seed: Seed of the surrogates, the bootstrap and simulated noise. It is a whole number from 0
            to 4,294,967,295.
        columns: The columns to measure, such as Fz,Cz,5-8. By default, all that hold signals.
        exclude: Columns to leave out, listed likewise.
        time_column: The column of times, or none. By default it is found by its dates or its steps.
        trial_column: A column whose value changes with each trial, or none. No transition crosses
            trials. By default, one named trial or epoch.
        condition_column: A column of conditions to compare, or none. By default, one named
            condition, or an EDF file's annotations.
        gaps: Whether to refuse an empty cell or a jump in time, or take it as a break between
            trials. It is one of refuse, break.
        header: Whether the first row names the columns. It is one of auto, yes, no.
        skip_rows: Rows above the table that are not part of it. A plain title is found without
            this. It is a whole number from 0 to 1,000.
        decimal: The decimal mark. It is one of auto, point, comma.
        layout: What the axes of an array or a table are, in order. By default, the longest is time.
            It is one of auto, time-channels, channels-time, trials-channels-time, trials-time-
            channels, channels-time-trials, channels-trials-time, time-channels-trials, time-trials-
            channels.
        dataset: The array or sheet to read, where a file has several. By default, the largest.
        detect: Whether to recognize markers, held values, uneven clocks and channels in rows. With
            off, a table is read as version 0.1.0 read it.
        preset: Named settings, applied before the other keywords: both (Both at once); coupled
            (Coupling alone); one-way (One drives the other); noise (Shared noise alone); mixed
            (Mixed sensors alone); apart (Nothing in common).
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def group(
    data: Input | None = None,
    *,
    rate: float | None = None,
    channels: Sequence[str] | None = None,
    paired: Text = '',
    phi_measure: Literal["geometric", "mismatched-decoding", "whole-minus-sum", "stochastic-interaction", "mutual-information"] = 'geometric',
    lag: int = 1,
    order: Text = 'auto',
    components: int = 0,
    atoms: bool | Literal["off", "on"] = False,
    cut: Literal["searched", "halves"] = 'searched',
    rank_cuts: Literal["corrected", "plug-in"] = 'corrected',
    normalize: bool | Literal["off", "on"] = False,
    partition: Text = '',
    lag_time: float = 0.0,
    time_step: float = 0.0,
    lags: int = 10,
    window: int = 0,
    window_step: int = 0,
    clean: Literal["auto", "off"] = 'auto',
    band: Text = '',
    downsample: int = 1,
    difference: bool | Literal["off", "on"] = False,
    data_hash: Text = '',
    coupling: float = 0.3,
    one_way: float = 0.0,
    memory_gap: float = 0.0,
    mixing: float = 0.0,
    shared_noise: float = 0.3,
    samples: int = 5000,
    seed: int = 0,
    columns: Text = '',
    exclude: Text = '',
    time_column: Text = '',
    trial_column: Text = '',
    condition_column: Text = '',
    gaps: Literal["refuse", "break"] = 'refuse',
    header: Literal["auto", "yes", "no"] = 'auto',
    skip_rows: int = 0,
    decimal: Literal["auto", "point", "comma"] = 'auto',
    layout: Literal["auto", "time-channels", "channels-time", "trials-channels-time", "trials-time-channels", "channels-time-trials", "channels-trials-time", "time-channels-trials", "time-trials-channels"] = 'auto',
    dataset: Text = '',
    detect: bool | Literal["off", "on"] = True,
    preset: Literal["simulated"] | Sequence[str] | None = None,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Measure the Φ of several recordings, and compare two conditions across them.

    Args:
        data: The time series: a CSV, TSV or .npy file with a column for each variable (- is
            standard input), pair for two simulated nodes, or simulated-eeg for eight simulated
            channels. A group has several, one a line. A file's contents may be given as bytes, and
            its numbers as an array. An array is time × channels or trials × channels × time. A
            DataFrame will do too. A list or a dict of recordings is a group, in which a recording
            may also be a dict with an array for each condition.
        rate: Samples a second, in place of time_step.
        channels: The names of an array's channels.
        paired: Two conditions to compare within each subject, such as rest,task. They are in each
            file, or in two files whose names differ by just those words. By default, the two
            conditions that the files have.
        phi_measure: Which Φ to report and to search by. Geometric Φ alone scores 0 where parts only
            share noise. Every measure counts sources that the sensors mix. It is one of geometric,
            mismatched-decoding, whole-minus-sum, stochastic-interaction, mutual-information.
        lag: Rows from the past to the present. It is a whole number from 1 to 1,000,000,000.
        order: How many rows the past holds, from 1 to 32. With auto, as many as the signal needs.
        components: If not 0, measure this many principal components in place of the columns, as
            wide or noiseless states need. Each part of a given cut gets its share of them. It is a
            whole number from 0 to 256.
        atoms: Also give the information atoms of every pair of variables. The command atoms gives
            them alone, and faster.
        cut: Search for the cut in two that loses least, or split the columns in order. It is one of
            searched, halves.
        rank_cuts: Whether the search takes each cut's bias off its Φ. A wide cut has more bias, so
            without that an empty one may be missed. It is one of corrected, plug-in.
        normalize: Search by Φ for each variable of the smaller part. Raw Φ favours cutting off one
            variable.
        partition: Your own partition in place of the cut, such as Fz,Cz;Pz,Oz. Columns that it
            leaves out are one more part.
        lag_time: If not 0, the lag in the time column's unit, which for dates is the second. It is
            a number from 0 to 1000000000000000.
        time_step: If not 0, the time between rows, for a table with no time column. It is a number
            from 0 to 1000000000000000.
        lags: Also give each measure at this many lags, spread from 1 to twice the lag or more. It
            is a whole number from 0 to 200.
        window: If not 0, also measure in a sliding window of this many rows. It is a whole number
            from 0 to 1,000,000,000.
        window_step: Rows from one window to the next. With 0 it is half a window. It is a whole
            number from 0 to 1,000,000,000.
        clean: Whether to remove outliers, missing-value flags, steady waves such as mains hum, a
            trend and trials' means, where the data have them. It is one of auto, off.
        band: Keep only these frequencies, such as 1-40. They are in cycles a unit of time, which
            for seconds is hertz, or in cycles a row if the time is not known. A filter biases Φ.
        downsample: Measure the mean of each so many rows. The lag and the window then count those
            means. It is a whole number from 1 to 100,000.
        difference: Measure each row's change from the one before, as suits a level that wanders.
        data_hash: Refuse a file whose hash does not begin like this. Results and links carry it, so
            that they are never replayed on other data by mistake.
        coupling: The weight of each simulated node's past in the other's present. It is a number
            from 0 to 0.59.
        one_way: The share by which B's weight in A is less than the coupling. At 1, only A acts on
            B. It is a number from 0 to 1.
        memory_gap: The weight of each simulated node's own past is 0.4 plus this for A, and less
            this for B. It is a number from 0 to 0.55.
        mixing: How much of each simulated node the other's sensor picks up. With a memory gap, that
            looks like coupling. It is a number from 0 to 0.9.
        shared_noise: The correlation of the two simulated nodes' noise. It is a number from 0 to
            0.99.
        samples: How many steps of the two nodes are simulated. It is a whole number from 20 to
            1,000,000.
        seed: Seed of the surrogates, the bootstrap and simulated noise. It is a whole number from 0
            to 4,294,967,295.
        columns: The columns to measure, such as Fz,Cz,5-8. By default, all that hold signals.
        exclude: Columns to leave out, listed likewise.
        time_column: The column of times, or none. By default it is found by its dates or its steps.
        trial_column: A column whose value changes with each trial, or none. No transition crosses
            trials. By default, one named trial or epoch.
        condition_column: A column of conditions to compare, or none. By default, one named
            condition, or an EDF file's annotations.
        gaps: Whether to refuse an empty cell or a jump in time, or take it as a break between
            trials. It is one of refuse, break.
        header: Whether the first row names the columns. It is one of auto, yes, no.
        skip_rows: Rows above the table that are not part of it. A plain title is found without
            this. It is a whole number from 0 to 1,000.
        decimal: The decimal mark. It is one of auto, point, comma.
        layout: What the axes of an array or a table are, in order. By default, the longest is time.
            It is one of auto, time-channels, channels-time, trials-channels-time, trials-time-
            channels, channels-time-trials, channels-trials-time, time-channels-trials, time-trials-
            channels.
        dataset: The array or sheet to read, where a file has several. By default, the largest.
        detect: Whether to recognize markers, held values, uneven clocks and channels in rows. With
            off, a table is read as version 0.1.0 read it.
        preset: Named settings, applied before the other keywords: simulated (Eight simulated
            subjects).
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def atoms(
    data: Input | None = None,
    *,
    rate: float | None = None,
    channels: Sequence[str] | None = None,
    lag: int = 1,
    time_step: float = 0.0,
    clean: Literal["auto", "off"] = 'auto',
    band: Text = '',
    downsample: int = 1,
    difference: bool | Literal["off", "on"] = False,
    data_hash: Text = '',
    coupling: float = 0.3,
    one_way: float = 0.0,
    memory_gap: float = 0.0,
    mixing: float = 0.0,
    shared_noise: float = 0.3,
    samples: int = 5000,
    seed: int = 0,
    columns: Text = '',
    exclude: Text = '',
    time_column: Text = '',
    trial_column: Text = '',
    condition_column: Text = '',
    gaps: Literal["refuse", "break"] = 'refuse',
    header: Literal["auto", "yes", "no"] = 'auto',
    skip_rows: int = 0,
    decimal: Literal["auto", "point", "comma"] = 'auto',
    layout: Literal["auto", "time-channels", "channels-time", "trials-channels-time", "trials-time-channels", "channels-time-trials", "channels-trials-time", "time-channels-trials", "time-trials-channels"] = 'auto',
    dataset: Text = '',
    detect: bool | Literal["off", "on"] = True,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Split what each pair of variables carries into synergy, redundancy and 14 more atoms.

    Args:
        data: The time series: a CSV, TSV or .npy file with a column for each variable (- is
            standard input), pair for two simulated nodes, or simulated-eeg for eight simulated
            channels. A group has several, one a line. A file's contents may be given as bytes, and
            its numbers as an array. An array is time × channels or trials × channels × time. A
            DataFrame will do too.
        rate: Samples a second, in place of time_step.
        channels: The names of an array's channels.
        lag: Rows from the past to the present. It is a whole number from 1 to 1,000,000,000.
        time_step: If not 0, the time between rows, for a table with no time column. It is a number
            from 0 to 1000000000000000.
        clean: Whether to remove outliers, missing-value flags, steady waves such as mains hum, a
            trend and trials' means, where the data have them. It is one of auto, off.
        band: Keep only these frequencies, such as 1-40. They are in cycles a unit of time, which
            for seconds is hertz, or in cycles a row if the time is not known. A filter biases Φ.
        downsample: Measure the mean of each so many rows. The lag and the window then count those
            means. It is a whole number from 1 to 100,000.
        difference: Measure each row's change from the one before, as suits a level that wanders.
        data_hash: Refuse a file whose hash does not begin like this. Results and links carry it, so
            that they are never replayed on other data by mistake.
        coupling: The weight of each simulated node's past in the other's present. It is a number
            from 0 to 0.59.
        one_way: The share by which B's weight in A is less than the coupling. At 1, only A acts on
            B. It is a number from 0 to 1.
        memory_gap: The weight of each simulated node's own past is 0.4 plus this for A, and less
            this for B. It is a number from 0 to 0.55.
        mixing: How much of each simulated node the other's sensor picks up. With a memory gap, that
            looks like coupling. It is a number from 0 to 0.9.
        shared_noise: The correlation of the two simulated nodes' noise. It is a number from 0 to
            0.99.
        samples: How many steps of the two nodes are simulated. It is a whole number from 20 to
            1,000,000.
        seed: Seed of the surrogates, the bootstrap and simulated noise. It is a whole number from 0
            to 4,294,967,295.
        columns: The columns to measure, such as Fz,Cz,5-8. By default, all that hold signals.
        exclude: Columns to leave out, listed likewise.
        time_column: The column of times, or none. By default it is found by its dates or its steps.
        trial_column: A column whose value changes with each trial, or none. No transition crosses
            trials. By default, one named trial or epoch.
        condition_column: A column of conditions to compare, or none. By default, one named
            condition, or an EDF file's annotations.
        gaps: Whether to refuse an empty cell or a jump in time, or take it as a break between
            trials. It is one of refuse, break.
        header: Whether the first row names the columns. It is one of auto, yes, no.
        skip_rows: Rows above the table that are not part of it. A plain title is found without
            this. It is a whole number from 0 to 1,000.
        decimal: The decimal mark. It is one of auto, point, comma.
        layout: What the axes of an array or a table are, in order. By default, the longest is time.
            It is one of auto, time-channels, channels-time, trials-channels-time, trials-time-
            channels, channels-time-trials, channels-trials-time, time-channels-trials, time-trials-
            channels.
        dataset: The array or sheet to read, where a file has several. By default, the largest.
        detect: Whether to recognize markers, held values, uneven clocks and channels in rows. With
            off, a table is read as version 0.1.0 read it.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def agent(
    *,
    cell: str | Sequence[Literal["riiu", "riiu-no-meta", "gru", "mlp", "elman", "lstm", "all"]] = 'riiu',
    world: Literal["backdoor", "corner"] = 'backdoor',
    damage: Literal["up", "down", "left", "right", "none"] = 'right',
    damage_at: int = 50,
    damage_clock: Literal["episode", "step"] = 'episode',
    events: Text = '',
    episodes: int = 150,
    window: int = 64,
    rank: int = 16,
    phi_bonus: float = 0.02,
    layers: int = 4,
    hidden: int = 32,
    meta: int = 16,
    top_k: int = 8,
    entropy: float = 0.1,
    learning_rate: float = 0.0005,
    discount: float = 0.99,
    seed: int = 0,
    seeds: int = 1,
    preset: Literal["paper", "demo", "race", "literal", "literal-clock", "window-8", "window-32", "window-64", "no-meta", "no-phi-bonus"] | Sequence[str] | None = None,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Train an RIIU agent, break an actuator, and time its recovery.

    Args:
        cell: The agent's layers: the RIIU, the RIIU without its meta-state, or another cell with as
            many parameters. Several can race, as in riiu,mlp. It is one or more of riiu, riiu-no-
            meta, gru, mlp, elman, lstm, all.
        world: The grid. The one with a passage (backdoor) has a route that needs no move right. The
            paper's (corner) has none. It is one of backdoor, corner.
        damage: The move that stops working, in all eight worlds at once. It is one of up, down,
            left, right, none.
        damage_at: It fails after this many episodes, or steps if the damage clock says so. It is a
            whole number from 0 to 2,000,000.
        damage_clock: Whether the time of the damage counts episodes, or steps of the whole run as
            the paper does. It is one of episode, step.
        events: Further breaks and repairs, as in break-down-70,repair-down-90.5: down fails after
            70 episodes, and works again 5 steps into the episode after the 90th.
        episodes: Episodes to train for. Each plays 8 worlds and ends with one update. It is a whole
            number from 1 to 100,000.
        window: Steps of [h; μ] that Auto-Φ's covariance is taken over. It is a whole number from 2
            to 4,096.
        rank: Eigen-directions that Auto-Φ sets aside. It measures what is left. It is a whole
            number from 0 to 384.
        phi_bonus: Weight of the reward for high Auto-Φ in the loss. It is a number from 0 to
            1000000.
        layers: Number of layers. It is a whole number from 1 to 16.
        hidden: Width of the hidden state h, and of the broadcast. It is a whole number from 1 to
            256.
        meta: Width of the meta-state μ. It is a whole number from 1 to 128.
        top_k: The workspace keeps at most this many of the broadcast's features, the largest. It is
            a whole number from 0 to 256.
        entropy: Weight of the reward for an undecided policy, which keeps the agent exploring. It
            is a number from 0 to 1000.
        learning_rate: Adam's step size. It is a number from 0 to 1000.
        discount: How much a reward counts for each step that it lies ahead. It is a number from 0
            to 1.
        seed: Seed of the starting weights and of the agents' choices. It is a whole number from 0
            to 4,294,967,295.
        seeds: Train on this many seeds, counting up from the seed, and report medians. It is a
            whole number from 1 to 1,000.
        preset: Named settings, applied before the other keywords: paper (The paper's sizes and
            budget); demo (Demo: against an MLP); race (Race the four agents); literal (Its world:
            no passage); literal-clock (And its damage at step 50); window-8 (Window of 8);
            window-32 (Window of 32); window-64 (Window of 64); no-meta (No meta-state); no-phi-
            bonus (No Φ bonus).
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def adapt(
    *,
    cell: str | Sequence[Literal["riiu", "riiu-no-meta", "gru", "mlp", "elman", "lstm", "all"]] = 'riiu',
    fault: Literal["dead", "swapped", "unseen"] = 'dead',
    lesion: Literal["none", "meta", "workspace", "gradient", "recurrence"] = 'none',
    model: Input = '',
    model_hash: Text = '',
    watch: int = 0,
    events: Text = '',
    seed: int = 0,
    updates: int = 1000,
    layers: int = 1,
    hidden: int = 48,
    meta: int = 16,
    top_k: int = 8,
    window: int = 8,
    rank: int = 2,
    phi_bonus: float = 0.02,
    entropy: float = 0.03,
    learning_rate: float = 0.008,
    discount: float = 0.8,
    preset: Literal["demo", "swap", "rival", "unseen"] | Sequence[str] | None = None,
    keep_model: bool = False,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Let an agent practise on faults, freeze its weights, and see if it heals.

    Args:
        cell: The agent's layers. Several kinds can be set side by side, as in riiu,gru,lstm. It is
            one or more of riiu, riiu-no-meta, gru, mlp, elman, lstm, all.
        fault: The fault that the examination is about. It is one of dead, swapped, unseen.
        lesion: A part of a practised RIIU to silence, to see what its healing rests on. It is one
            of none, meta, workspace, gradient, recurrence.
        model: A file of agents that were saved with --save, to examine in place of practising. The
            name practised stands for those that come with phiscope. The file's own sizes are used.
            A file's contents may be given as bytes, and its numbers as an array.
        model_hash: The start of that file's SHA-256. A file with another is refused.
        watch: Steps for which the agents are also watched, meeting the events. It is a whole number
            from 0 to 10,000.
        events: What happens while they are watched, each after a number of steps, as in dead-
            right-20,renew-60,swap-up-left-80. To renew an agent is to mend it and clear its memory.
        seed: Seed of the starting weights, the goals and the agents' choices. It is a whole number
            from 0 to 4,294,967,295.
        updates: Updates of the weights during practice. Each follows 32 lives of 48 steps. It is a
            whole number from 1 to 1,000,000.
        layers: Number of layers. It is a whole number from 1 to 8.
        hidden: Width of the RIIU's hidden state h, and of its broadcast. Other cells get as many
            parameters. It is a whole number from 2 to 256.
        meta: Width of the RIIU's meta-state μ. It is a whole number from 1 to 128.
        top_k: The workspace keeps at most this many of the broadcast's features, the largest. It is
            a whole number from 0 to 256.
        window: Steps of a life's own [h; μ] that its Auto-Φ is taken over. It is a whole number
            from 2 to 32.
        rank: Eigen-directions that Auto-Φ sets aside. It measures what is left. It is a whole
            number from 0 to 31.
        phi_bonus: Weight of the reward for high Auto-Φ in the loss. It is a number from 0 to
            1000000.
        entropy: Weight of the reward for an undecided policy. It falls to 0 as practice ends. It is
            a number from 0 to 1000.
        learning_rate: Adam's step size. It falls to 0 as practice ends. It is a number from 0 to
            1000000000000000000000000000000.
        discount: How much a reward counts for each step that it lies ahead. It is a number from 0
            to 1.
        preset: Named settings, applied before the other keywords: demo (An actuator dies); swap
            (Two actuators swap); rival (Against a GRU, which has memory too); unseen (A fault that
            neither has practised).
        keep_model: Give the result the trained `model`.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def iit(
    *,
    gates: Text = '',
    noise: float = 0.0,
    wires: Text = '',
    weights: Input = '',
    weights_hash: Text = '',
    slope: float = 4.0,
    tpm: Input = '',
    tpm_hash: Text = '',
    state: Text = '',
    units: Text = '',
    measure: str | Sequence[Literal["auto", "system", "structure", "complexes", "listing"]] = 'auto',
    preset: Literal["figure-1", "figure-6c", "figure-6d", "figure-7a", "feed-forward", "loop", "modules", "or-and-xor", "xor", "copies"] | Sequence[str] | None = None,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Find the exact Φ of a small network, by integrated information theory 4.0.

    Args:
        gates: The network as logic gates, as in "A=B|C; B=A&C; C=A^B". There are | for or, & for
            and, ^ for exclusive or, ! for not, brackets, and majority(A,B,C).
        noise: The chance that a gate gives the wrong output. It is a number from 0 to 0.5.
        wires: The network as weighted sums, as in "A=0.7B-0.2A; B=0.7A+0.1". A unit that is on
            counts as 1, and one that is off as −1.
        weights: A file of weights, as CSV or .npy. Row i holds the weights out of unit i. It may
            also be a list of edges. A file's contents may be given as bytes, and its numbers as an
            array.
        weights_hash: The start of that file's SHA-256. A file with another is refused.
        slope: How sharply a unit follows its weighted sum. Its chance of being on is the logistic
            function of the slope times that sum. It is a number from 0 to 1000.
        tpm: A file with a transition table, as CSV or .npy. It has a row for each state, the first
            unit changing fastest, and a column for each unit or for each next state. A file's
            contents may be given as bytes, and its numbers as an array.
        tpm_hash: The start of that file's SHA-256. A file with another is refused.
        state: The present state, first unit first, as in 100. With all, it is every state that can
            be reached. If it is left out, it is the first that can be.
        units: The units of the system, by name or by number from 1, as in A,B. The others are its
            background. If it is left out, it is all of them.
        measure: What to find. With auto, it is whatever is quick at this size. It is one or more of
            auto, system, structure, complexes, listing.
        preset: Named settings, applied before the other keywords: figure-1 (Figure 1: three units);
            figure-6c (Figure 6C: a directed ring); figure-6d (Figure 6D: a specialized lattice);
            figure-7a (Figure 7A: five units); feed-forward (Feed-forward); loop (The same, with a
            wire back); modules (Three modules, weakly joined); or-and-xor (Or, and, exclusive or);
            xor (Three exclusive ors); copies (A ring of copies).
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def ngram(
    *,
    order: int = 5,
    smoothing: Literal["add-alpha", "kneser-ney"] = 'add-alpha',
    alpha: float = 0.0,
    discount: float = 0.85,
    corpus: Input = 'sample',
    corpus_hash: Text = '',
    train_chars: int = 300000,
    valid_chars: int = 200000,
    test_chars: int = 200000,
    preset: Literal["paper"] | Sequence[str] | None = None,
    keep_model: bool = False,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Count a text's n-grams, and measure how well they predict.

    Args:
        order: The n of the n-gram: each character is predicted from the n − 1 before it. It is a
            whole number from 1 to 12.
        smoothing: How unseen n-grams get their share: by adding α to every count, or by
            interpolated Kneser-Ney. It is one of add-alpha, kneser-ney.
        alpha: The α of add-alpha. With 0 it is the best on validation of 0.005, 0.02, 0.1, 0.5 and
            1. It is a number from 0 to 1000000.
        discount: What Kneser-Ney takes from each count. It is a number from 0.01 to 1.
        corpus: The text: sample, text8, a file (- is standard input), or a folder that holds
            train.txt, valid.txt and test.txt. A file's contents may be given as bytes, and its
            numbers as an array.
        corpus_hash: Refuse a corpus whose hash does not begin like this. Results, and links to your
            own text, carry it so that they are never replayed on another text by mistake.
        train_chars: Train on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        valid_chars: Validate on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        test_chars: Test on at most this many characters. With 0 there is no test figure. It is a
            whole number from 0 to 1,000,000,000.
        preset: Named settings, applied before the other keywords: paper (The papers' budget and
            corpus).
        keep_model: Give the result the trained `model`.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def transformer(
    *,
    width: int = 20,
    match_units: int = 0,
    layers: int = 2,
    heads: int = 2,
    context: int = 128,
    steps: int = 1000,
    batch: int = 64,
    learning_rate: float = 0.001,
    weight_decay: float = 0.01,
    validate_every: int = 500,
    patience: int = 10,
    seed: int = 0,
    corpus: Input = 'sample',
    corpus_hash: Text = '',
    train_chars: int = 300000,
    valid_chars: int = 200000,
    test_chars: int = 200000,
    preset: Literal["paper"] | Sequence[str] | None = None,
    keep_model: bool = False,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Train a small transformer, and measure how well it predicts.

    Args:
        width: Width of the residual stream, a multiple of the heads. It is a whole number from 1 to
            256.
        match_units: Instead of the width given, take the one whose parameter count is nearest the
            readout's of a reservoir with this many units. With 0 the width stands. It is a whole
            number from 0 to 16,384.
        layers: Number of blocks. It is a whole number from 1 to 8.
        heads: Attention heads in each block. It is a whole number from 1 to 8.
        context: Characters that the model sees at once. It is a whole number from 1 to 512.
        steps: Train for at most this many steps. It is a whole number from 1 to 10,000,000.
        batch: Random crops of the training text in each step. It is a whole number from 1 to 4,096.
        learning_rate: AdamW's learning rate. It is a number from 0 to 1000.
        weight_decay: AdamW's weight decay. It is a number from 0 to 1.
        validate_every: Steps between validations. The weights of the best validation are the ones
            kept. It is a whole number from 1 to 10,000,000.
        patience: Stop after this many validations without gain. It is a whole number from 1 to
            1,000.
        seed: Seed of the first weights and of the crops. It is a whole number from 0 to
            4,294,967,295.
        corpus: The text: sample, text8, a file (- is standard input), or a folder that holds
            train.txt, valid.txt and test.txt. A file's contents may be given as bytes, and its
            numbers as an array.
        corpus_hash: Refuse a corpus whose hash does not begin like this. Results, and links to your
            own text, carry it so that they are never replayed on another text by mistake.
        train_chars: Train on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        valid_chars: Validate on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        test_chars: Test on at most this many characters. With 0 there is no test figure. It is a
            whole number from 0 to 1,000,000,000.
        preset: Named settings, applied before the other keywords: paper (The paper's middle size,
            its steps, budget and corpus).
        keep_model: Give the result the trained `model`.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def scoreboard(
    *,
    units: int = 512,
    steps: int = 1500,
    epochs: int = 8,
    context: int = 32,
    batch: int = 32,
    learning_rate: float = 0.005,
    readout_batch: int = 2048,
    whitening: bool | Literal["off", "on"] = True,
    seed: int = 0,
    corpus: Input = 'sample',
    corpus_hash: Text = '',
    train_chars: int = 300000,
    valid_chars: int = 200000,
    test_chars: int = 200000,
    preset: Literal["paper", "small", "usual", "large"] | Sequence[str] | None = None,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Compare n-grams, reservoirs and transformers of matched size.

    Args:
        units: Units in the largest reservoir. Two more have a half and a quarter as many, and each
            meets the transformer that is nearest its readout in parameters. It is a whole number
            from 128 to 4,096.
        steps: Train each transformer for at most this many steps. It is a whole number from 1 to
            10,000,000.
        epochs: Train each logistic readout for at most this many passes over the text. It is a
            whole number from 1 to 10,000.
        context: Characters that a transformer sees at once. It is a whole number from 1 to 512.
        batch: Random crops of the training text in each of a transformer's steps. It is a whole
            number from 1 to 4,096.
        learning_rate: The transformers' learning rate. It is a number from 0 to 1000.
        readout_batch: Characters in each of a logistic readout's steps. It is a whole number from
            16 to 8,192.
        whitening: Train the logistic readouts on whitened states, which takes fewer epochs. The
            papers do not.
        seed: Seed of every random weight, and of the order of training. It is a whole number from 0
            to 4,294,967,295.
        corpus: The text: sample, text8, a file (- is standard input), or a folder that holds
            train.txt, valid.txt and test.txt. A file's contents may be given as bytes, and its
            numbers as an array.
        corpus_hash: Refuse a corpus whose hash does not begin like this. Results, and links to your
            own text, carry it so that they are never replayed on another text by mistake.
        train_chars: Train on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        valid_chars: Validate on at most this many characters. It is a whole number from 100 to
            1,000,000,000.
        test_chars: Test on at most this many characters. With 0 there is no test figure. It is a
            whole number from 0 to 1,000,000,000.
        preset: Named settings, applied before the other keywords: paper (The papers' sizes,
            recipes, budget and corpus); small (Small and quick); usual (Usual); large (Larger and
            slower).
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def proxies(
    *,
    nodes: int = 8,
    rank: int = 1,
    systems: int = 100,
    seed: int = 0,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Set Auto-Φ against Gaussian Φ at its weakest cut, on random small systems.

    Args:
        nodes: Nodes in each system. It is a whole number from 2 to 12.
        rank: Principal directions that Auto-Φ leaves out. It must be under the number of nodes. It
            is a whole number from 1 to 11.
        systems: How many systems are drawn. It is a whole number from 3 to 10,000.
        seed: Seed of the systems. It is a whole number from 0 to 4,294,967,295.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def calibrate(
    *,
    nodes: int = 8,
    networks: int = 100,
    ring: float = 5.0,
    min_coupling: float = 0.2,
    max_coupling: float = 1.0,
    max_modularity: float = 1.0,
    states: int = 32,
    rank: int = 1,
    seed: int = 0,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Set every proxy against exact system φ, on random small networks.

    Args:
        nodes: Units in each network. It is a whole number from 3 to 12.
        networks: How many networks are drawn. It is a whole number from 3 to 10,000.
        ring: The size of the weights round a ring of all the units, beside the other weights'
            standard deviation of 1. It is a number from 0 to 100.
        min_coupling: The least coupling. A network's coupling is the root mean square of its units'
            weighted sums. It is a number from 0.01 to 2.
        max_coupling: The greatest coupling. Each network's is drawn evenly between the two. It is a
            number from 0.01 to 2.
        max_modularity: Each network's modularity is drawn evenly from 0 to this. At 1, no wire
            joins its two modules. It is a number from 0 to 1.
        states: System φ is averaged over this many of the states that the network visits. It is a
            whole number from 1 to 1,000.
        rank: Principal directions that Auto-Φ leaves out. It is a whole number from 1 to 2.
        seed: Seed of the networks and their noise. It is a whole number from 0 to 4,294,967,295.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """

def speed(
    *,
    units: int = 1024,
    train_chars: int = 300000,
    software: bool | Literal["off", "on"] = False,
    threads: int = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Result:
    r"""Time this machine's CPU beside its GPU, and check that they agree.

    Args:
        units: Units of the larger reservoirs. The smaller one has a quarter as many. It is a whole
            number from 16 to 4,096.
        train_chars: Characters to fit on. A quarter as many are then scored. It is a whole number
            from 1,000 to 20,000,000.
        software: Whether to time a GPU that is only a program on the CPU, which is very slow.
        threads: Threads to use. With 0 it is one for each core. The result does not depend on it.
        progress: Is called now and then with a stage's name and the share of it that is done.

    Raises:
        ValueError: If a setting or an input is refused.
    """
