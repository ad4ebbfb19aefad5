/** Cells that hold a whole vector, as Python's csv module and pandas write a list, a tuple or an array. */
import { type Column, checkSize, emptyColumn } from "../tables/sheet.ts";
import { isMissing, plainNumber } from "./cells.ts";

const LIST = /^\[[^[\]]*\]$|^\([^()]*, [^()]*\)$/;
/** How NumPy 2 spells a number inside a list. */
const NUMPY_SCALAR = /np\.\w+\(([^()]*)\)/g;

/** `force.0`, `force.1` and so on if each cell is a list of numbers, or else the column as it is. */
export function spreadLists(column: Column, tableWidth: number, source: string): Column[] {
  const { name, numbers, texts } = column;
  const parts: Column[] = [];
  const isLists = texts.every((text, row) => {
    const list = text.replace(NUMPY_SCALAR, "$1");
    if (!LIST.test(list)) return false;
    return (list.slice(1, -1).match(/[^\s,]+/g) ?? []).every((item, i) => {
      if (i === parts.length) {
        checkSize(numbers.length, tableWidth + i, source);
        parts.push(emptyColumn(`${name}.${i}`, numbers.length));
      }
      const plain = plainNumber(item, ".");
      parts[i].numbers[row] = Number(plain);
      return plain !== undefined || isMissing(item);
    });
  });
  return isLists && parts.length > 0 && !numbers.some(Number.isFinite) ? parts : [column];
}
