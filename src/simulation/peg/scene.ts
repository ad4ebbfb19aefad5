/**
 * The peg-in-hole rig, in metres and newtons. x points down into the board, along the insertion, as in the paper.
 * A servoed hand slides in x, y and z and twists about x. Below its force/torque sensor, two jaws hold a free peg by
 * friction. The hole is square, with 0.5 mm of clearance all round, and sprung balls in its walls make the fit tight.
 */

/** Where the hand's x puts the peg's tip, and the bare fingertips, on the board. */
export const PEG_TOUCHES = 0.02;
export const FINGERS_TOUCH = 0.075;
export const HOLE_DEPTH = 0.035;
export const JAW_TRAVEL = 0.012;

/** In the order of MuJoCo's `ctrl`. */
export const ACTUATORS = ["x", "y", "z", "twist", "jaw", "clamp"] as const;
export type Controls = Record<(typeof ACTUATORS)[number], number>;

const HALF_HOLE = 0.0065;

const wall = (y: number, z: number, halfY: number, halfZ: number) =>
  `<geom class="board" type="box" pos="${HOLE_DEPTH / 2} ${y} ${z}" size="${HOLE_DEPTH / 2} ${halfY} ${halfZ}"/>`;

const plunger = (name: string, side: number, preloadNewtons: number) => `
  <body pos="0.005 0 ${side * 0.0094}" gravcomp="1">
    <joint name="${name}" type="slide" axis="0 0 ${side}" range="0 0.003" stiffness="2000" springref="${-preloadNewtons / 2000}" damping="20" armature="0.1"/>
    <geom type="sphere" size="0.004" mass="0.01" contype="0" conaffinity="1" friction="0.4"/>
  </body>`;

const finger = (name: string, side: number) => `
  <body pos="0 0 ${side * 0.012}" gravcomp="1">
    <joint name="${name}" type="slide" axis="0 0 ${side}" range="-0.004 ${JAW_TRAVEL}" damping="30" armature="0.2"/>
    <geom type="box" pos="-0.015 0 0" size="0.015 0.01 0.004" mass="0.03" contype="2" conaffinity="1" friction="1.5" priority="1"/>
  </body>`;

/** `preloadNewtons` is how hard the balls press on the peg. */
export function sceneXml(preloadNewtons: number, startY: number): string {
  const far = 0.1 + HALF_HOLE;
  return `<mujoco>
  <option timestep="0.001" gravity="9.81 0 0" integrator="implicitfast" cone="elliptic" impratio="20"/>
  <default>
    <geom solref="0.004 1" solimp="0.95 0.99 0.001" friction="0.3"/>
    <joint solreflimit="0.004 1"/>
    <default class="board"><geom contype="0" conaffinity="3"/></default>
  </default>
  <worldbody>
    ${wall(far, 0, 0.1, 0.2)}${wall(-far, 0, 0.1, 0.2)}${wall(0, far, HALF_HOLE, 0.1)}${wall(0, -far, HALF_HOLE, 0.1)}
    <geom class="board" type="box" pos="${HOLE_DEPTH + 0.01} 0 0" size="0.01 0.02 0.02"/>
    ${plunger("ballA", 1, preloadNewtons)}${plunger("ballB", -1, preloadNewtons)}
    <body pos="${-FINGERS_TOUCH} ${startY} 0" gravcomp="1">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="y" type="slide" axis="0 1 0" ref="${startY}"/>
      <joint name="z" type="slide" axis="0 0 1"/>
      <joint name="twist" axis="1 0 0" armature="0.002"/>
      <inertial pos="-0.1 0 0" mass="1.5" diaginertia="0.003 0.003 0.003"/>
      <body gravcomp="1">
        <site name="wrist" pos="-0.07 0 0"/>
        <inertial pos="-0.045 0 0" mass="0.3" diaginertia="0.0003 0.0003 0.0003"/>
        ${finger("jawA", 1)}${finger("jawB", -1)}
      </body>
    </body>
    <body pos="${-FINGERS_TOUCH} ${startY} 0">
      <freejoint/>
      <geom type="box" pos="-0.008 0 0" size="0.012 0.008 0.008" mass="0.06" contype="1" conaffinity="0"/>
      <geom type="capsule" fromto="0.01 0 0 ${FINGERS_TOUCH - PEG_TOUCHES - 0.006} 0 0" size="0.006" mass="0.04" contype="1" conaffinity="0"/>
    </body>
  </worldbody>
  <equality><joint joint1="jawA" joint2="jawB" solref="0.004 1"/></equality>
  <tendon>
    <fixed name="jaws"><joint joint="jawA" coef="0.5"/><joint joint="jawB" coef="0.5"/></fixed>
    <fixed name="balls"><joint joint="ballA" coef="-1"/><joint joint="ballB" coef="-1"/></fixed>
  </tendon>
  <actuator>
    <position joint="x" kp="4000" kv="150"/>
    <position joint="y" kp="2500" kv="120"/>
    <position joint="z" kp="2500" kv="120"/>
    <position joint="twist" kp="4" kv="0.2"/>
    <position tendon="jaws" kp="10000"/>
    <motor tendon="balls"/>
  </actuator>
  <sensor>
    <force site="wrist"/><torque site="wrist"/>
    <tendonpos tendon="jaws"/><tendonactuatorfrc tendon="jaws"/>
  </sensor>
</mujoco>`;
}
