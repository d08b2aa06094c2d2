"""Slow, obvious twins of the GP-HSMM kernels, and sequences whose segments are known."""

import numpy as np
from scipy.special import gammaln
from scipy.stats import multivariate_normal, norm


def gram(theta, p, q):
    """Equation 5."""
    bell = np.exp(-0.5 * theta[1] * np.subtract.outer(p, q) ** 2)
    return theta[0] * bell + theta[2] + theta[3] * np.outer(p, q)


def textbook_posterior(theta, offsets, samples, longest):
    """Equations 3 and 4 with one row for every sample: O(n^3)."""
    grid = np.arange(longest)
    inverse = np.linalg.inv(gram(theta, offsets, offsets) + theta[4] * np.eye(len(offsets)))
    cross = gram(theta, grid, offsets)
    variance = np.diag(gram(theta, grid, grid) - cross @ inverse @ cross.T) + theta[4]
    return cross @ inverse @ samples, variance


def textbook_evidence(theta, prior_strength, offsets, samples):
    """A Gaussian density, or with an inverse-gamma scale integrated out, a Student one."""
    n = len(offsets)
    covariance = gram(theta, offsets, offsets) + theta[4] * np.eye(n)
    if prior_strength == np.inf:
        return sum(multivariate_normal(cov=covariance).logpdf(column) for column in samples.T)
    constant = (
        gammaln((prior_strength + n) / 2)
        - gammaln(prior_strength / 2)
        - n / 2 * np.log(prior_strength * np.pi)
    )
    constant -= np.linalg.slogdet(covariance)[1] / 2
    misfits = np.sum(samples * np.linalg.solve(covariance, samples), axis=0)
    return np.sum(constant - (prior_strength + n) / 2 * np.log1p(misfits / prior_strength))


def every_path(samples, cut_scores, model, log_lengths, edges):
    """Return {((class, offset) of each sample): log probability} for all possible segmentations."""
    classes, _, longest = model.means.shape

    def emit(t, c, j):
        spread = np.sqrt(model.variances[c, j] * model.scales[c])
        return norm.logpdf(samples[t], model.means[c, :, j], spread).sum()

    states = [(c, j) for c in range(classes) for j in range(longest)]
    paths = {((c, j),): edges[0, j, c] + emit(0, c, j) for c, j in states}
    for t in range(1, len(samples)):
        density = {(c, j): emit(t, c, j) for c, j in states}
        longer = {}
        for path, score in paths.items():
            c, j = path[-1]
            if j + 1 < longest:
                longer[*path, (c, j + 1)] = score + density[c, j + 1]
            for b in range(classes):
                cut = log_lengths[j] + cut_scores[t] + np.log(model.transitions[c, b])
                longer[*path, (b, 0)] = score + cut + density[b, 0]
        paths = {path: score for path, score in longer.items() if score > -np.inf}
    closed = {path: score + edges[1, path[-1][1], path[-1][0]] for path, score in paths.items()}
    return {path: score for path, score in closed.items() if score > -np.inf}


def gestures(seed, count, classes=3, noise=0.1):
    """Return a sequence of 3-D gestures 16 to 24 samples long, and their (start, end, class)."""
    random = np.random.default_rng(seed)
    shapes = np.random.default_rng(0).normal(size=(classes, 3, 3))
    pieces, segments, start = [], [], 0
    for label in random.permutation(np.arange(count) % classes).tolist():
        phase = np.arange(random.integers(16, 25)) / 20
        waves = np.stack([phase**0, np.cos(np.pi * phase), np.sin(2 * np.pi * phase)], axis=1)
        pieces.append(waves @ shapes[label] + random.normal(0, noise, (len(phase), 3)))
        segments.append((start, start + len(phase), label))
        start += len(phase)
    return np.concatenate(pieces), segments
