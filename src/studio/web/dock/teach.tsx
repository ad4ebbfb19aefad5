import { CircleAlert, CircleCheck, ImagePlus } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Point } from "../../../docking/geometry.ts";
import type { Sighting } from "../../protocol.ts";
import { Blank, Button, Card, Choice, NumberField, Swatch, Waiting } from "../parts/controls.tsx";
import { useLoad } from "../parts/hooks.ts";
import { Stages } from "../parts/stages.tsx";
import { ask } from "../state/api.ts";
import { complain } from "../state/notices.ts";

const CAMERAS = { saved: "As in robot.yaml", omni: "Mirror or fisheye", pinhole: "Forward, tilted down" };

/** `dock teach` and `dock look`, by clicking. */
export function TeachPage() {
  const [added, setAdded] = useState("");
  const [chosen, setChosen] = useState<string>();
  const [kind, setKind] = useState<keyof typeof CAMERAS>("saved");
  const [tilt, setTilt] = useState(40);
  const [mirror, setMirror] = useState<number[]>();
  const [taught, setTaught] = useState<{ key: string; sighting: Sighting; at: Point }>();
  const input = useRef<HTMLInputElement>(null);

  const pictures = useLoad(added, (signal) => ask<string[]>("pictures", { signal }));
  const picture = chosen ?? pictures.value?.[0];
  const camera = { camera: kind === "saved" ? undefined : kind, tilt, mirror: kind === "omni" ? mirror : undefined };
  const key = JSON.stringify([picture, camera]);
  const seen = useLoad(key, (signal) =>
    picture ? ask<Sighting>("look", { body: { picture, camera }, signal }) : undefined,
  );
  const clicked = taught?.key === key ? taught : undefined;
  const sighting = clicked?.sighting ?? seen.value;

  const teach = (at: Point) =>
    ask<Sighting>("look", { body: { picture, camera, at } }).then(
      (result) => setTaught({ key, sighting: result, at }),
      complain,
    );
  const add = (file?: File) =>
    file &&
    ask<string>("pictures", { query: { name: file.name }, body: file }).then((name) => {
      setAdded(name);
      setChosen(name);
    }, complain);
  const adder = (
    <>
      <input
        ref={input}
        type="file"
        accept="image/*"
        hidden
        onChange={(event) => add(event.currentTarget.files?.[0])}
      />
      <Button icon={ImagePlus} onClick={() => input.current?.click()}>
        Add a picture
      </Button>
    </>
  );

  if (!pictures.value)
    return <Waiting title="Looking for pictures" failure="The pictures cannot be listed" error={pictures.error} />;
  if (!picture) {
    return (
      <Blank icon={ImagePlus} title="Teach the robot its landmark">
        <p>
          Add a picture from the robot's camera with the landmark near, then click the landmark. The picture is copied
          into this folder.
        </p>
        {adder}
      </Blank>
    );
  }
  const disc =
    mirror ?? (sighting && [sighting.width / 2, sighting.height / 2, Math.min(sighting.width, sighting.height) / 2]);
  return (
    <main class="sheet">
      <header class="bar">
        <Choice
          title="Picture"
          value={picture}
          options={Object.fromEntries(pictures.value.map((name) => [name, name]))}
          onChange={setChosen}
        />
        {adder}
        <Choice title="Camera" value={kind} options={CAMERAS} onChange={setKind} />
        {kind === "pinhole" && <NumberField title="Tilt (degrees)" value={tilt} onChange={setTilt} />}
        {kind === "omni" &&
          disc &&
          ["Centre x", "y", "Radius"].map((title, i) => (
            <NumberField key={title} title={title} value={disc[i]} onChange={(to) => setMirror(disc.with(i, to))} />
          ))}
      </header>
      {sighting ? (
        <div class="teach">
          <Card title="Click the landmark" caption={<Lesson sighting={sighting} />}>
            <Target sighting={sighting} at={clicked?.at} disc={kind === "omni" ? disc : undefined} onClick={teach} />
          </Card>
          <Card title="What the robot sees" caption="White points straight ahead, and amber to its left.">
            <div class="shots">
              <Stages stages={sighting.stages} />
            </div>
          </Card>
        </div>
      ) : (
        <Waiting title="Reading the picture" failure="The picture cannot be used" error={seen.error} />
      )}
    </main>
  );
}

function Lesson({ sighting: { lesson, landmark } }: { sighting: Sighting }) {
  const found = landmark
    ? `It is found at ${Math.round(landmark.x)}, ${Math.round(landmark.y)}.`
    : "None is found here.";
  return (
    <output class={`verdict ${lesson ? (lesson.standsOut ? "good" : "bad") : ""}`} aria-label="Lesson">
      {lesson && (lesson.standsOut ? <CircleCheck size={16} /> : <CircleAlert size={16} />)}
      {lesson && <Swatch colour={`rgb(${lesson.colour.join(" ")})`} />}
      {!lesson && `A click saves its look to robot.yaml. ${found}`}
      {lesson &&
        `Saved to robot.yaml. ${lesson.standsOut ? `${found} Try it on another picture.` : "But it does not stand out here: try a nearer view."}`}
    </output>
  );
}

function Target(props: { sighting: Sighting; at?: Point; disc?: number[]; onClick: (at: Point) => void }) {
  const { sighting, at, disc } = props;
  const { width, height } = sighting;
  const click = ({ clientX, clientY, currentTarget, button }: PointerEvent) => {
    if (button !== 0) return;
    const toPixels = (currentTarget as SVGImageElement).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPixels);
    props.onClick({ x: Math.floor(x), y: Math.floor(y) });
  };
  return (
    <svg class="target" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="The picture">
      <image href={sighting.picture} width={width} height={height} onPointerUp={click} />
      {disc && <circle class="disc" cx={disc[0]} cy={disc[1]} r={disc[2]} />}
      {at && <circle cx={at.x + 0.5} cy={at.y + 0.5} r={width / 80} />}
    </svg>
  );
}
