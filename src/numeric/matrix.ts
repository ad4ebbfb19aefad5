/** Row after row in one array. */
export interface Matrix<Data extends Float32Array | Float64Array = Float32Array | Float64Array> {
  rows: number;
  columns: number;
  data: Data;
}

export function createMatrix(rows: number, columns: number): Matrix<Float64Array> {
  return { rows, columns, data: new Float64Array(rows * columns) };
}

export function matrixOf(rows: readonly ArrayLike<number>[], columns = rows[0]?.length ?? 0): Matrix<Float64Array> {
  const matrix = createMatrix(rows.length, columns);
  for (const [i, row] of rows.entries()) matrix.data.set(row, i * columns);
  return matrix;
}

/** A view, not a copy. */
export function rowOf<Data extends Float32Array | Float64Array>({ data, columns }: Matrix<Data>, row: number): Data {
  return data.subarray(row * columns, (row + 1) * columns) as Data;
}

export function columnOf({ rows, columns, data }: Matrix, column: number): Float64Array {
  const values = new Float64Array(rows);
  for (let i = 0; i < rows; i++) values[i] = data[i * columns + column];
  return values;
}

export function selectRows(matrix: Matrix, rows: readonly number[]): Matrix<Float64Array> {
  return matrixOf(
    rows.map((row) => rowOf(matrix, row)),
    matrix.columns,
  );
}

export function inFloat32(matrix: Matrix): Matrix<Float32Array> {
  return { ...matrix, data: new Float32Array(matrix.data) };
}
