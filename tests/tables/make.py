"""Writes this folder's files with the programs that people save theirs with.

It needs numpy, scipy, pandas, openpyxl, mne, edfio, pyedflib, hdf5storage and LibreOffice. The tests
need none of them. Every file holds the values of `recorded` in tests/it/table_formats.rs.
"""

import os
import subprocess
import tempfile

import hdf5storage
import mne
import numpy as np
import pandas as pd
from pyedflib import highlevel
from scipy.io import savemat

os.chdir(os.path.dirname(os.path.abspath(__file__)))
NAMES, RATE = ["Fz", "Cz", "Pz"], 20
row, channel = np.ogrid[:60, :3]
values = ((7 * row * row + 13 * row * (channel + 1) + 29 * channel) % 97 - 48) / 8
trials = values.reshape(4, 15, 3).transpose(0, 2, 1)

np.save("numpy-half.npy", values.astype("f2"))
np.save("numpy-trials.npy", np.asfortranarray(trials.astype("f4")))
np.savez_compressed("numpy.npz", eeg=values.T, names=NAMES, fs=RATE, onsets=[3, 9])
np.savez("numpy-vectors.npz", t=np.arange(60) / RATE, **dict(zip(NAMES, values.T)))
np.savez_compressed("numpy-two.npz", before=values, after=-values)

savemat("scipy.mat", {"X": values, "names": NAMES, "Fs": RATE})
places = np.array([(name, 1.0) for name in NAMES], dtype=[("labels", "O"), ("X", "O")])
eeglab = {"data": trials.transpose(1, 2, 0).astype("f4"), "srate": RATE, "chanlocs": places}
savemat("scipy-eeglab.mat", {"EEG": eeglab}, do_compression=True)
cells = np.empty(4, object)
cells[:] = list(trials)
savemat("scipy-fieldtrip.mat", {"data": {"trial": cells, "label": np.array(NAMES, object), "fsample": RATE}})
hdf5storage.savemat("hdf5.mat", {"X": values[:2]}, truncate_existing=True)

table = pd.DataFrame(values, columns=NAMES, index=pd.bdate_range("2024-01-01", periods=60, name="Date"))
table.to_csv("pandas.csv.gz")
table.to_csv("pandas.zip")
with pd.ExcelWriter("pandas.xlsx", engine="openpyxl") as book:
    pd.DataFrame({"rate": [RATE]}).to_excel(book, sheet_name="About")
    table.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
with tempfile.TemporaryDirectory() as folder:
    table[::-1].to_csv(f"{folder}/libreoffice.csv")
    subprocess.run(["soffice", "--headless", "--convert-to", "xlsx", f"{folder}/libreoffice.csv"], check=True)

# MNE pads the last record, and marks the padding as bad.
raw = mne.io.RawArray(values.T * 1e-6, mne.create_info(NAMES, 25, "eeg"))
raw.set_annotations(mne.Annotations([0, 1.2, 2], [1.2, 1.2, 0], ["open", "closed", "beep"]))
raw.export("mne.edf", overwrite=True)
limits = {"physical_min": -8, "physical_max": 8, "digital_min": -(2**23), "digital_max": 2**23 - 1}
headers = highlevel.make_signal_headers([*NAMES, "Breath", "Status"], sample_frequency=RATE, **limits)
headers[3]["sample_frequency"] = 10
signals = [*values.T.copy(), values[:30, 0].copy(), (np.arange(60) == 9) * 1.0]
highlevel.write_edf("pyedflib.bdf", signals, headers, {**highlevel.make_header(), "annotations": [[1, 1, "task"]]})
