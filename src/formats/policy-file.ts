import { fileURLToPath } from "node:url";
import { type Policy, policyFromJson, policyToJson } from "../docking/policy.ts";
import { readJson, writeAtomically } from "./files.ts";

export async function readPolicy(path: string): Promise<Policy> {
  return policyFromJson(await readJson(path), path);
}

/** The policy for the default robot, which the build trains. */
export function readDefaultPolicy(): Promise<Policy> {
  return readPolicy(fileURLToPath(new URL("../../dist/default-policy.json", import.meta.url)));
}

export function writePolicy(path: string, policy: Policy): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(policyToJson(policy))}\n`);
}
