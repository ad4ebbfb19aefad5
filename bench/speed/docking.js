import { learnPolicy, robotSettings } from "../../dist/docking/index.js";
import { edgeMetres } from "../../dist/docking/station.js";
import { Random } from "../../dist/numeric/random.js";
import { range, sum } from "../../dist/numeric/statistics.js";
import { holding } from "../../dist/vision/colour.js";
import { findByColour } from "../../dist/vision/landmark.js";
import { discMask, isSet, pixelsOf } from "../../dist/vision/mask.js";
import { findObstacles } from "../../dist/vision/obstacles.js";
import { bestTime, peer } from "./measure.js";

const SIZE = { width: 640, height: 480 };
const PAPER = { tolerance: 25, erosionPixels: 2, colour: [235, 25, 30], colourTolerance: 40 };
/** PPO is stopped when it has had this many times as long. */
const PATIENCE = 30;
const COARSE = { sideMm: 2, headingDegrees: 0.5 };

/** A noisy floor with a dozen things on it, of which the first has the landmark's colour. */
function picture(random) {
  const things = range(12).map((i) => ({
    x: random.uniform(190, 450),
    y: random.uniform(110, 370),
    radius: random.uniform(10, 35),
    colour: i === 0 ? PAPER.colour : range(3).map(() => random.uniform(0, 90)),
  }));
  const data = new Uint8ClampedArray(4 * SIZE.width * SIZE.height);
  for (let i = 0; i < data.length; i += 4) {
    const [x, y] = [(i / 4) % SIZE.width, Math.floor(i / 4 / SIZE.width)];
    const colour = things.find((thing) => Math.hypot(x - thing.x, y - thing.y) < thing.radius)?.colour ?? [
      150, 140, 135,
    ];
    data.set(
      colour.map((level) => random.normal(level, 7)),
      i,
    );
  }
  return { ...SIZE, data: new Uint8Array(data.buffer) };
}

export function* vision() {
  const random = new Random(1);
  const images = range(8).map(() => picture(random));
  const region = discMask(SIZE, { x: 320, y: 240 }, 235);
  const look = (image) =>
    holding(image, () => ({
      obstacles: findObstacles(image, region, { ...PAPER, shading: 1, sample: region }),
      landmark: findByColour(image, region, { colour: PAPER.colour, tolerance: PAPER.colourTolerance, shading: 1 }),
    }));
  const [ours, views] = bestTime(() => images.map(look));
  const bytes = Uint8Array.from(
    range(SIZE.width * SIZE.height),
    (i) => 255 * isSet(region, i % SIZE.width, Math.floor(i / SIZE.width)),
  );
  const { seconds, found } = peer("vision", {
    ...PAPER,
    images: {
      data: Uint8Array.from(Buffer.concat(images.map(({ data }) => data))),
      shape: [images.length, SIZE.height, SIZE.width, 4],
    },
    region: { data: bytes, shape: [SIZE.height, SIZE.width] },
  });
  const apart = Math.max(
    ...views.map(({ landmark: { centre } }, i) => Math.hypot(centre.x - found[i].x, centre.y - found[i].y)),
  );
  const areas = Math.abs(
    sum(views.map(({ obstacles }) => pixelsOf(obstacles.solid).length)) / sum(found.map(({ solid }) => solid)) - 1,
  );
  const check = `landmark within ${apart.toFixed(2)} px, obstacles' area within ${(100 * areas).toFixed(2)}%`;
  const times = { ours: ours / images.length, theirs: seconds / images.length };
  yield {
    work: "The paper's vision, 640 x 480",
    peer: "OpenCV",
    ...times,
    target: 2,
    agrees: apart < 1 && areas < 0.01,
    check,
  };
}

export function* learning() {
  const settings = robotSettings();
  const [started, stamps] = [performance.now(), []];
  const { epochs } = learnPolicy(settings, 1, () => stamps.push((performance.now() - started) / 1000));
  const own = epochs.map((score, epoch) => ({ ...score, seconds: stamps[epoch] }));
  const last = own.at(-1);
  const { history } = peer("docking", {
    body: settings.body,
    edgeMetres: edgeMetres(settings),
    ...last,
    mostSeconds: PATIENCE * last.seconds,
  });
  const shared = { peer: "Stable-Baselines3 PPO", target: 20, agrees: true };
  const inWords = ({ sideMm, headingDegrees }) => `${sideMm.toFixed(2)} mm and ${headingDegrees.toFixed(2)} deg`;
  const reaches = (goal) => (score) => score.sideMm <= goal.sideMm && score.headingDegrees <= goal.headingDegrees;

  const [best] = history.toSorted((a, b) => a.sideMm - b.sideMm);
  const check = history.some(reaches(last)) ? "both got there" : `PPO was stopped; its best was ${inWords(best)}`;
  yield {
    ...shared,
    work: `Learning to dock within ${inWords(last)}`,
    ours: last.seconds,
    theirs: history.at(-1).seconds,
    check,
  };
  const [ours, theirs] = [own, history].map((scores) => scores.find(reaches(COARSE))?.seconds);
  if (theirs)
    yield {
      ...shared,
      work: `Learning to dock within ${inWords(COARSE)}`,
      ours,
      theirs,
      check: "the first time that each got there",
    };
}
