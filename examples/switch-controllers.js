// Taps the board with the simulated peg and inserts it. The controllers never decide that contact has begun or ended:
// the monitor says which sub-task is under way, and that one's controller takes over. The guard stops a jam.
//
//   node examples/switch-controllers.js [SEED...]
import { Monitor, openPegInHole, simulatePegInHole, train } from "dockhand";

const demonstrations = [];
for (let run = 0; run < 10; run++) demonstrations.push((await simulatePegInHole({ seed: 1, run })).recording);
const { model } = train(demonstrations);

/** A controller changes `hand`, yields, and is given the sensors' next reading. */
function controllersFor({ hand, stepSeconds }) {
  function* glide(target, seconds) {
    const from = { ...hand };
    for (let t = stepSeconds; t <= seconds; t += stepSeconds) {
      const share = (1 - Math.cos((Math.PI * t) / seconds)) / 2;
      for (const axis in target) hand[axis] = from[axis] + share * (target[axis] - from[axis]);
      yield;
    }
  }
  function* feed(metresPerSecond, isDone = () => false, radiansPerSecond = 0) {
    do {
      hand.x += metresPerSecond * stepSeconds;
      hand.twist += radiansPerSecond * stepSeconds;
    } while (!isDone(yield));
  }
  const legs = [
    { y: 0.06, metresPerSecond: 0.03, radiansPerSecond: 0 }, // To the board,
    { y: 0.0003, metresPerSecond: 0.018, radiansPerSecond: 0.25 }, // then into the hole.
  ];
  return {
    *move() {
      const leg = legs.shift();
      if (!leg) return;
      yield* glide({ x: 0.008 }, 0.4);
      yield* glide({ x: 0.012, y: leg.y, z: 0.0003 }, 1.3);
      yield* feed(leg.metresPerSecond, () => hand.x > 0.021);
      yield* feed(leg.metresPerSecond, () => false, leg.radiansPerSecond);
    },
    *tap() {
      yield* feed(0.04, ({ fx }) => fx > 28);
      yield* glide({}, 0.15);
      yield* feed(-0.04);
    },
    *insert() {
      yield* feed(0.018, ({ fx }) => hand.x > 0.055 && fx > 16, 0.25);
      yield* feed(-0.018, ({ fx }) => fx < 1);
      yield* feed(0);
    },
  };
}

async function perform(seed, jams) {
  const rig = await openPegInHole({ seed, jams });
  const controllers = controllersFor(rig);
  let [controller, outcome, peak] = [undefined, undefined, 0];
  const monitor = new Monitor(model, {
    onSubtask({ time, label }) {
      console.log(`${time.toFixed(2).padStart(6)} s  ${label}`);
      controller = controllers[label]?.();
    },
    onAlarm({ time, alarm }) {
      console.log(`${time.toFixed(2).padStart(6)} s  ${alarm.message}`);
      outcome = "Stopped by the guard";
    },
  });
  for (let step = 0; !outcome; step++) {
    const reading = rig.step();
    peak = Math.max(peak, monitor.status.label === "insert" ? reading.fx : 0);
    monitor.push(step * rig.stepSeconds, reading);
    if (!outcome && controller?.next(reading).done !== false) outcome = "Finished";
  }
  const depth = 1000 * (rig.hand.x - 0.02);
  console.log(`${outcome} at a depth of ${depth.toFixed(0)} mm. It pushed with up to ${peak.toFixed(0)} N.\n`);
  rig.dispose();
}

for (const seed of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1]) {
  console.log("A good run:");
  await perform(seed, false);
  console.log("The peg jams:");
  await perform(seed, true);
}
