import type { Picture } from "../../protocol.ts";

/** The stages of vision on one frame. */
export function Stages({ stages }: { stages: Picture[] }) {
  return stages.map(({ name, url }) => (
    <div class="shot" key={name}>
      <img src={url} alt={name} decoding="sync" />
      <span>{name}</span>
    </div>
  ));
}
