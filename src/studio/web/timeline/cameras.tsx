/** The recording's cameras, kept in step with the cursor. */
import { effect } from "@preact/signals";
import { LoaderCircle, VideoOff } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { lastAtOrBefore } from "../../../recording/recording.ts";
import type { Camera } from "../../protocol.ts";
import { Blank } from "../parts/controls.tsx";
import { useLoad } from "../parts/hooks.ts";
import { ask, urlOf } from "../state/api.ts";
import type { Viewport } from "./viewport.ts";

type Props<Kind> = Extract<Camera, { kind: Kind }> & {
  viewport: Viewport;
  query: { name: string; camera: number };
};

/** A time that is a frame's own, but for rounding, must not show the frame before. */
const NUDGE_SECONDS = 0.002;
const MOST_DRIFT_SECONDS = 0.15;

/** If the last recording had cameras, room is kept for the next one's. */
let areExpected = false;

export function Cameras({ name, viewport }: { name: string; viewport: Viewport }) {
  const { value: cameras, error } = useLoad(name, (signal) => ask<Camera[]>("cameras", { query: { name }, signal }));
  if (!cameras && !error)
    return areExpected ? (
      <aside class="cameras">
        <Blank icon={LoaderCircle} title="Reading the cameras" />
      </aside>
    ) : null;
  areExpected = cameras?.some(({ kind }) => kind !== "missing") ?? false;
  if (!cameras || !areExpected) {
    const why = error ?? cameras?.map((each) => "reason" in each && `${each.name}: ${each.reason}`).join("\n");
    return why ? (
      <aside class="cameras none" title={why}>
        <VideoOff size={16} aria-label={why} />
      </aside>
    ) : null;
  }
  return (
    <aside class="cameras" aria-label="Cameras">
      {cameras.map((each, camera) => (
        <div class="shot" key={each.name}>
          {each.kind === "video" && <Video {...each} viewport={viewport} query={{ name, camera }} />}
          {each.kind === "frames" && <Frames {...each} viewport={viewport} query={{ name, camera }} />}
          <span>{each.name}</span>
          {each.kind === "missing" && <p>{each.reason}</p>}
        </div>
      ))}
    </aside>
  );
}

function Video({ name, offsetSeconds, viewport, query }: Props<"video">) {
  const ref = useRef<HTMLVideoElement>(null);
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    const video = ref.current;
    if (!video) return undefined;
    let sought = Number.NaN;
    const follow = () => {
      const [isPlaying, speed] = [viewport.isPlaying.value, viewport.speed.value];
      // The file may go on with the next episode.
      const time =
        offsetSeconds + Math.min(viewport.cursor.value + NUDGE_SECONDS, viewport.range.value[1] - NUDGE_SECONDS);
      video.playbackRate = speed;
      if (isPlaying && video.paused && !video.ended) video.play().catch(() => {});
      if (!isPlaying) video.pause();
      const isOff = isPlaying ? Math.abs(video.currentTime - time) > speed * MOST_DRIFT_SECONDS : time !== sought;
      if (isPlaying) sought = Number.NaN;
      // One seek at a time: the next is for wherever the cursor is by then.
      if (!isOff || video.seeking || video.readyState === 0) return;
      video.currentTime = time;
      sought = time;
    };
    video.onseeked = follow;
    video.onloadedmetadata = follow;
    return effect(follow);
  }, [viewport]);
  if (hasFailed) return <p>This browser cannot play this video. LeRobot writes AV1, which Chromium plays.</p>;
  return (
    <video
      ref={ref}
      src={urlOf("footage", query)}
      aria-label={name}
      muted
      preload="auto"
      onError={() => setFailed(true)}
    />
  );
}

function Frames({ name, times, viewport, query }: Props<"frames">) {
  const ref = useRef<HTMLImageElement>(null);
  useEffect(() => {
    const image = ref.current;
    if (!image) return undefined;
    const follow = () => {
      const at = lastAtOrBefore(times, viewport.cursor.value);
      const url = urlOf("footage", { ...query, frame: Math.max(at, 0) });
      image.classList.toggle("early", at < 0);
      if (image.complete && image.getAttribute("src") !== url) image.src = url;
    };
    image.onload = follow;
    image.onerror = follow;
    return effect(follow);
  }, [viewport]);
  return <img ref={ref} alt={name} />;
}
