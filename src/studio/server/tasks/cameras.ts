/** A recording's cameras: a data set's videos, and the frames of a log's image topics. */
import { checkConfined } from "../../../formats/confinement.ts";
import { explain, statOf } from "../../../formats/files.ts";
import type { Topic } from "../../../formats/logs/listener.ts";
import { walkLog } from "../../../formats/logs/walk.ts";
import { createDecoder } from "../../../formats/messages/decoders.ts";
import type { ReadOptions, Source } from "../../../formats/recordings.ts";
import { splitTimeOption, stampOfField } from "../../../formats/stamps.ts";
import type { Recording } from "../../../recording/recording.ts";
import type { Camera } from "../../protocol.ts";
import { Reel } from "../reel.ts";

export type Footage = Camera & { path?: string; frames?: Uint8Array[] };

export interface Filmed extends Pick<Recording, "clock" | "rowTimes" | "unread"> {
  source: Source;
  episode?: number;
  options: ReadOptions;
}

type Fields = Record<string, unknown>;

const IMAGE_TYPE = /[./](Image|CompressedImage|RawImage)$/;
const VIDEO_TYPE = /[./](CompressedVideo|FFMPEGPacket)$/;
const WIDEST = 640;

export async function findCameras(filmed: Filmed): Promise<Footage[]> {
  const { source, episode, unread = [] } = filmed;
  if (source.dataset !== undefined && episode !== undefined) return ofEpisode(source.dataset, episode, filmed);
  return unread.some((topic) => /Image|Video|FFMPEG/.test(topic)) ? ofLog(filmed) : [];
}

async function ofEpisode(dataset: string, episode: number, { source, rowTimes }: Filmed): Promise<Footage[]> {
  const { findVideos, forEachPicture } = await import("../../../formats/lerobot/videos.ts");
  const reel = new Reel();
  await forEachPicture(dataset, source.path, episode, (camera, row, bytes) => {
    if (reel.wants(camera)) reel.add(camera, rowTimes[row], bytes.length, async () => new Uint8Array(bytes));
  });
  const videos = (await findVideos(dataset, episode)).map(async (video): Promise<Footage> => {
    const refusal = await checkConfined(video.path).catch(explain);
    if (!refusal && (await statOf(video.path))) return { ...video, kind: "video" };
    return { name: video.name, kind: "missing", reason: refusal || `${video.path} is not there.` };
  });
  return [...(await Promise.all(videos)), ...(await reel.finish())];
}

async function ofLog({ source, clock, options }: Filmed): Promise<Footage[]> {
  const [{ encodeJpeg, resizePicture }, { pictureOf }] = await Promise.all([
    import("../../../formats/picture.ts"),
    import("../../../ros/dock/frames.ts"),
  ]);
  const timeField = splitTimeOption(options.time);
  const reel = new Reel();

  async function viewable(message: Fields, topic: string): Promise<Uint8Array> {
    const data = typeof message.data === "string" ? Buffer.from(message.data, "base64") : (message.data as Uint8Array);
    // A browser shows JPEG and PNG as they are. The copy is because the log's buffer is used again.
    if (!("encoding" in message) && (data[0] === 0xff || data[0] === 0x89)) return new Uint8Array(data);
    const image = await pictureOf(inColour(message, data), topic);
    return encodeJpeg(image.width > WIDEST ? await resizePicture(image, WIDEST) : image, 80);
  }

  async function onTopic(topic: Topic) {
    const { name, type } = topic;
    if (VIDEO_TYPE.test(type)) reel.refuse(name, `The studio shows image topics, and this is ${type}.`);
    const decode =
      IMAGE_TYPE.test(type) && (await createDecoder(topic).catch((error) => reel.refuse(name, explain(error))));
    if (!decode) return undefined;
    return (logged: bigint, data: Uint8Array) => {
      if (!reel.wants(name)) return;
      try {
        const message = decode(data) as Fields;
        const stamp = (timeField.name ? stampOfField(message, timeField) : undefined) ?? logged;
        reel.add(name, Number(stamp - clock.originNanoseconds) / 1e9, data.length, () => viewable(message, name));
      } catch (error) {
        reel.refuse(name, explain(error));
      }
    };
  }

  await walkLog(source.path, { onTopic });
  return reel.finish();
}

function inColour(message: Fields, data: Uint8Array): Fields {
  if (!/^(mono8|8UC1|bayer_\w+8)$/.test(String(message.encoding))) return { ...message, data: new Uint8Array(data) };
  const grey = Uint32Array.from(data, (level) => 0x010101 * level);
  return { ...message, encoding: "rgba8", step: 4 * Number(message.step), data: new Uint8Array(grey.buffer) };
}
