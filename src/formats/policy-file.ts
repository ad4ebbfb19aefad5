import { type Policy, policyFromJson, policyToJson } from "../docking/policy.ts";
import { readJson, writeAtomically } from "./files.ts";

export async function readPolicy(path: string): Promise<Policy> {
  return policyFromJson(await readJson(path), path);
}

export function writePolicy(path: string, policy: Policy): Promise<void> {
  return writeAtomically(path, `${JSON.stringify(policyToJson(policy))}\n`);
}
