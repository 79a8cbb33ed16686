"""Makes kinds.npz anew: python -m trisjfsc.data.catalogue.drawings.remake. It needs trisjfsc[pretrained].

The backbone's vectors of all patches are sorted into a few kinds by k-means, which sees no tag.
"""

import numpy as np
from sklearn.cluster import KMeans

from trisjfsc.data.catalogue.drawings import KINDS_FILE
from trisjfsc.data.catalogue.drawings.pen import N_DRAWINGS, drawing
from trisjfsc.data.pretrained.encoders import PICTURES, allowed_encoder
from trisjfsc.data.pretrained.networks import picture_network
from trisjfsc.data.pretrained.vectors import BATCH

N_KINDS = 32


def remake() -> None:
    encoder, folder = allowed_encoder(PICTURES)
    batches = ([drawing(number) for number in range(start, start + BATCH)] for start in range(0, N_DRAWINGS, BATCH))
    patches = np.concatenate(list(map(picture_network(folder).patches, batches)))
    flat = patches.reshape(-1, encoder.width)
    clusters = KMeans(N_KINDS, n_init=1, random_state=0).fit(flat[::3])
    np.savez_compressed(
        KINDS_FILE,
        kinds=clusters.predict(flat).reshape(patches.shape[:3]).astype(np.uint8),
        centres=clusters.cluster_centers_.astype(np.float16),
        backbone=str(encoder),
    )


if __name__ == "__main__":
    remake()
