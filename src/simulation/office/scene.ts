import { polar } from "../../docking/geometry.ts";
import type { Random } from "../../numeric/random.ts";
import type { Conditions } from "./conditions.ts";
import { type Office, solidsOf } from "./office.ts";
import { FLOOR_TEXELS, packColour, type Scene } from "./renderer.ts";
import { distanceTo } from "./shapes.ts";

const WEAVE = 0.08;
const TILE_METRES = 0.5;
const TILE_CONTRAST = 0.03;
const SHADOW = { depth: 0.2, metres: 0.15 };

/** How an office looks. The light differs by `lightVariation` of its mean between the room's ends. */
export function sceneOf(office: Office, { lightVariation, exposure, cast }: Conditions, random: Random): Scene {
  const { length, width, lightHeading } = office;
  const towards = polar(1, lightHeading);
  const slope = lightVariation / (Math.abs(towards.x) * length + Math.abs(towards.y) * width);
  const [perX, perY] = [slope * towards.x, slope * towards.y];
  const texelsPerMetre = (FLOOR_TEXELS - 1) / Math.max(length, width);
  const level = random.uniform(...exposure);
  const gain = () => level * (1 + random.uniform(-cast, cast));
  return {
    floor: weaveCarpet(office, texelsPerMetre, random),
    texelsPerMetre,
    shapes: [...solidsOf(office), office.orange],
    light: [1 - (perX * length + perY * width) / 2, perX, perY],
    gains: [gain(), gain(), gain()],
  };
}

/** Carpet tiles with a random weave, and soft shadows around the furniture and beneath the table. */
function weaveCarpet({ carpet, furniture, table }: Office, texelsPerMetre: number, random: Random): Int32Array {
  const shade = new Float32Array(FLOOR_TEXELS ** 2).fill(1);
  for (const [base] of [table, ...furniture]) {
    const reach = Math.hypot(base.length, base.width) / 2 + SHADOW.metres;
    const texel = (metres: number) => Math.min(Math.max(Math.round(metres * texelsPerMetre), 0), FLOOR_TEXELS);
    for (let row = texel(base.y - reach); row < texel(base.y + reach); row++) {
      for (let column = texel(base.x - reach); column < texel(base.x + reach); column++) {
        const metres = distanceTo(base, { x: column / texelsPerMetre, y: row / texelsPerMetre });
        shade[row * FLOOR_TEXELS + column] *= 1 - SHADOW.depth * Math.max(1 - metres / SHADOW.metres, 0);
      }
    }
  }
  const tileOf = (texel: number) => Math.floor(texel / texelsPerMetre / TILE_METRES);
  const texels = new Int32Array(shade.length);
  for (let i = 0; i < texels.length; i++) {
    const tile = (tileOf(i % FLOOR_TEXELS) + tileOf(i / FLOOR_TEXELS)) % 2 === 0 ? TILE_CONTRAST : -TILE_CONTRAST;
    const level = shade[i] * (1 + tile + random.uniform(-WEAVE, WEAVE));
    texels[i] = packColour(carpet[0] * level, carpet[1] * level, carpet[2] * level);
  }
  return texels;
}
