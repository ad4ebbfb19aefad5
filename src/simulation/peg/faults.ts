export const PEG_FAULTS = ["jam", "missed-hole", "noise"] as const;
export type PegFault = (typeof PEG_FAULTS)[number];
