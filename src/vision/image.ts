/** Red, green, blue and an unused byte for each pixel, row by row from the top left. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

export type Colour = [red: number, green: number, blue: number];

/** A place in a picture. Whole numbers are the centres of pixels; x runs right and y down. */
export interface Pixel {
  x: number;
  y: number;
}

export function colourAt({ width, data }: Image, x: number, y: number): Colour {
  const i = 4 * (y * width + x);
  return [data[i], data[i + 1], data[i + 2]];
}
