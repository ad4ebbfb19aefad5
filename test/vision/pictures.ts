export function paint(width, height, colourOf) {
  const data = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++) data.set([...colourOf(i % width, Math.floor(i / width)), 255], 4 * i);
  return { width, height, data };
}
