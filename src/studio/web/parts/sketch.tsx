import { effect } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { useSize } from "./hooks.ts";

export const FONT = '"Inter Variable", system-ui, sans-serif';

export type Draw = (pen: CanvasRenderingContext2D, width: number, height: number) => void;

/** A canvas that fills its parent, and is drawn again when a signal that `draw` reads changes. */
export function Sketch({ draw, title }: { draw: Draw; title?: string }) {
  const { ref, width, height } = useSize<HTMLCanvasElement>();
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  useLayoutEffect(() =>
    effect(() => {
      const pen = ref.current?.getContext("2d");
      if (!pen || width === 0) return;
      pen.reset();
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = `500 12px ${FONT}`;
      pen.textBaseline = "middle";
      draw(pen, width, height);
    }),
  );
  return <canvas ref={ref} class="sketch" width={across} height={down} role="img" aria-label={title ?? ""} />;
}
