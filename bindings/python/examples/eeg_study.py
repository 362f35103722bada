"""A group study from MNE's arrays: are the channels more integrated in a task than at rest?"""

import mne
import numpy as np

import phiscope

mne.set_log_level("WARNING")
info = mne.create_info(["Fz", "Cz", "Pz", "Oz"], sfreq=100, ch_types="eeg")
random = np.random.default_rng(0)


def record(drive: float) -> mne.Epochs:
    """Stands in for your own files: 20 s in which each channel drives the next."""
    weights = 0.5 * np.eye(4) + drive * np.eye(4, k=-1)
    volts = 1e-5 * random.standard_normal((2000, 4))
    for now in range(1, len(volts)):
        volts[now] += weights @ volts[now - 1]
    return mne.make_fixed_length_epochs(mne.io.RawArray(volts.T, info), duration=2, preload=True)


# Each array is trials × channels × time.
subjects = {
    f"sub-{number:02}": {"rest": record(0.1).get_data(), "task": record(0.3).get_data()}
    for number in range(1, 9)
}
result = phiscope.phi(subjects, paired=("rest", "task"), rate=info["sfreq"], channels=info.ch_names)
print(result)
print(result.to_frame().groupby("condition")["phi_corrected_bits"].describe())
