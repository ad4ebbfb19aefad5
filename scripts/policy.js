// Trains the default robot's policy into dist/. It is trained again only when code that it depends on has changed.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const [target, stamp] = ["dist/default-policy.json", "dist/default-policy.sha256"];
const hash = createHash("sha256");
for (const folder of ["dist/docking", "dist/learning", "dist/numeric"]) {
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".js")))
    hash.update(readFileSync(`${folder}/${name}`));
}
const digest = hash.digest("hex");

if (!existsSync(target) || !existsSync(stamp) || readFileSync(stamp, "utf8") !== digest) {
  const { learnPolicy, robotSettings } = await import("../dist/docking/index.js");
  const { writePolicy } = await import("../dist/formats/policy-file.js");
  await writePolicy(target, learnPolicy(robotSettings()).policy);
  writeFileSync(stamp, digest);
}
