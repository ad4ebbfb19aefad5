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

/** Averages squares of `factor` pixels. What is left over at the right and the bottom is dropped. */
export function shrink(image: Image, factor: number): Image {
  if (factor === 1) return image;
  const [width, height] = [Math.floor(image.width / factor), Math.floor(image.height / factor)];
  const data = new Uint8Array(4 * width * height);
  for (let i = 0; i < data.length; i++) {
    const corner = 4 * factor * (Math.floor(i / 4 / width) * image.width + ((i >> 2) % width)) + (i & 3);
    let total = 0;
    for (let y = 0; y < factor; y++)
      for (let x = 0; x < factor; x++) total += image.data[corner + 4 * (y * image.width + x)];
    data[i] = Math.round(total / factor ** 2);
  }
  return { width, height, data };
}
