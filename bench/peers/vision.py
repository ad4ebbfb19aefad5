"""The docking paper's sections 2.1 and 2.2, with every buffer made once."""

import cv2
import numpy as np
from exchange import answer, best_time, given, load

cv2.setNumThreads(1)
images = [np.ascontiguousarray(image[..., :3]) for image in load("images", np.uint8)]
region = load("region", np.uint8)
thin_region = np.ascontiguousarray(region[::2, ::4])
small, mask, solid, edges = np.empty((*thin_region.shape, 3), np.uint8), *(np.empty_like(region) for _ in range(3))
square, step = (np.ones((size, size), np.uint8) for size in (2 * given["erosionPixels"] + 1, 3))


def match(image, colour, tolerance):
    cv2.inRange(image, np.ceil(colour - tolerance), np.floor(colour + tolerance), mask)
    return mask


def look(image):
    cv2.resize(image, thin_region.shape[::-1], small, interpolation=cv2.INTER_NEAREST)
    counts = cv2.calcHist([small], [0, 1, 2], thin_region, [16] * 3, [0, 256] * 3)
    peak = 16 * np.array(np.unravel_index(counts.argmax(), counts.shape), float)
    floor = np.array(cv2.mean(small, cv2.inRange(small, peak - 16, peak + 31) & thin_region)[:3])
    cv2.subtract(region, match(image, floor, given["tolerance"]), mask)
    cv2.morphologyEx(mask, cv2.MORPH_OPEN, square, solid)
    cv2.subtract(solid, cv2.erode(solid, step, edges), edges)
    cv2.bitwise_and(region, match(image, np.array(given["colour"], float), given["colourTolerance"]), mask)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.moments(max(contours, key=cv2.contourArea))


seconds, _ = best_time(lambda: [look(image) for image in images])
found = [(look(image), cv2.countNonZero(solid)) for image in images]
answer(seconds=seconds, found=[dict(x=m["m10"] / m["m00"], y=m["m01"] / m["m00"], solid=area) for m, area in found])
