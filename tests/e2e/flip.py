"""LDR-FLIP in plain double precision, with no tiles and no shortcuts, to hold the fast one to."""
import numpy as np

PIXELS_PER_DEGREE = 67.020643
TO_XYZ = np.array([[0.4123866, 0.3575915, 0.1804505],
                   [0.2126368, 0.7151830, 0.0721802],
                   [0.0193306, 0.1191972, 0.9503726]]) / [[0.950428545], [1], [1.088900371]]


def filtered(plane, across, down):
    for taps in (across, down):
        padded = np.pad(plane, ((0, 0), (len(taps) // 2,) * 2), "edge")
        plane = (np.lib.stride_tricks.sliding_window_view(padded, len(taps), 1) @ taps).T
    return plane


def blurred(plane, *lobes):
    """Contrast sensitivity: a weighted sum of Gaussians, each given as (weight, spread)."""
    def blur(values):
        total = 0
        for weight, spread in lobes:
            taps = np.exp(-(np.pi * np.arange(-10, 11) / PIXELS_PER_DEGREE) ** 2 / spread)
            total += weight * np.sqrt(np.pi / spread) * filtered(values, taps, taps)
        return total
    return blur(plane) / blur(np.ones((1, 1)))


def hunt_lab(xyz):
    x, y, z = np.moveaxis(np.where(xyz > (6 / 29) ** 3, np.cbrt(xyz), 841 / 108 * xyz + 4 / 29),
                          -1, 0)
    lightness = 116 * y - 16
    return np.array([lightness, 5 * lightness * (x - y), 2 * lightness * (y - z)])


def features(luminance):
    steps = np.arange(-9, 10) / (0.041 * PIXELS_PER_DEGREE)
    bell = np.exp(-steps ** 2 / 2)
    smooth = bell / bell.sum()
    for taps in (-steps * bell, (steps ** 2 - 1) * bell):
        taps = taps / np.where(taps > 0, taps[taps > 0].sum(), -taps[taps < 0].sum())
        yield np.hypot(filtered(luminance, taps, smooth), filtered(luminance, smooth, taps))


def perceive(pixels):
    stored = np.asarray(pixels)[..., :3] / 255
    linear = np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    x, y, z = np.moveaxis(linear @ TO_XYZ.T, -1, 0)
    soft = blurred(y, (1, 0.0047))
    xyz = np.stack([soft + blurred(x - y, (1, 0.0053)), soft,
                    soft - blurred(y - z, (34.1, 0.04), (13.5, 0.025))], -1)
    in_gamut = np.clip(xyz @ np.linalg.inv(TO_XYZ).T, 0, 1) @ TO_XYZ.T
    return hunt_lab(in_gamut), np.array(list(features(y)))


def distance(first, second):
    lightness, a, b = first - second
    return (abs(lightness) + np.hypot(a, b)) ** 0.7


def flip(first, second):
    (lab_1, features_1), (lab_2, features_2) = perceive(first), perceive(second)
    largest = distance(hunt_lab(TO_XYZ[:, 1]), hunt_lab(TO_XYZ[:, 2]))
    color = np.interp(distance(lab_1, lab_2), [0, 0.4 * largest, largest], [0, 0.95, 1])
    return color ** (1 - np.sqrt(abs(features_1 - features_2).max(0) / np.sqrt(2)))
