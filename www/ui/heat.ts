import { type Colour, colour } from "./theme";

/** A picture with one pixel a value: blue at −1, clear at 0 and orange at 1. */
export function heatImage(
  width: number,
  height: number,
  valueAt: (x: number, y: number) => number,
): ImageData {
  const [negative, positive] = [channels("blue"), channels("orange")];
  const image = new ImageData(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const value = valueAt(x, y);
      if (value === 0) continue;
      image.data.set(value < 0 ? negative : positive, 4 * (y * width + x));
      image.data[4 * (y * width + x) + 3] = 255 * Math.abs(value);
    }
  }
  return image;
}

function channels(name: Colour): number[] {
  return [1, 3, 5].map((at) => Number.parseInt(colour(name).slice(at, at + 2), 16));
}
