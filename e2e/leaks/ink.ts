import { createCanvas, loadImage } from '@napi-rs/canvas';

/** Counts by colour alone, so that the check owes nothing to our own reading of pictures. */
export async function inkIn(base64: string): Promise<{ value: number; harmless: number }> {
  const image = await loadImage(Buffer.from(base64, 'base64'));
  const pen = createCanvas(image.width, image.height).getContext('2d');
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, image.width, image.height);
  const ink = { value: 0, harmless: 0 };
  for (let at = 0; at < data.length; at += 4) {
    const [red, green, blue] = [data[at]!, data[at + 1]!, data[at + 2]!];
    if (Math.min(red, blue) - green > 60) ink.value++;
    if (green - Math.max(red, blue) > 40) ink.harmless++;
  }
  return ink;
}
