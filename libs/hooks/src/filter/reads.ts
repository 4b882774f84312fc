import type { Expr } from './syntax.js';

/** A variable and the keys that follow it, as `['data', 'tool', 'name']`. */
export type Path = readonly string[];

export function textOf(expr: Expr | undefined): string | undefined {
  const constant = expr?.exprKind.case === 'constExpr' ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === 'stringValue' ? constant.value : undefined;
}

/** The path that `a.b` or `a["b"]` spells out. Undefined for anything else, such as a computed key. */
export function pathOf(expr: Expr | undefined): Path | undefined {
  const kind = expr?.exprKind;
  if (kind?.case === 'identExpr') return [kind.value.name];
  if (kind?.case === 'selectExpr') return joined(kind.value.operand, kind.value.field);
  if (kind?.case !== 'callExpr') return undefined;
  const [first, second] = kind.value.args;
  return kind.value.function === '_[_]' ? joined(first, textOf(second)) : undefined;
}

function joined(container: Expr | undefined, key: string | undefined): Path | undefined {
  if (key === undefined) return undefined;
  const path = pathOf(container);
  return path && [...path, key];
}

export function childrenOf({ exprKind: kind }: Expr): Expr[] {
  const children = (): (Expr | undefined)[] => {
    switch (kind.case) {
      case 'selectExpr':
        return [kind.value.operand];
      case 'callExpr':
        return [kind.value.target, ...kind.value.args];
      case 'listExpr':
        return kind.value.elements;
      case 'structExpr':
        return kind.value.entries.flatMap(({ keyKind, value }) => [
          keyKind.case === 'mapKey' ? keyKind.value : undefined,
          value,
        ]);
      case 'comprehensionExpr':
        return [kind.value.iterRange, kind.value.loopStep];
      default:
        return [];
    }
  };
  return children().filter((child) => child !== undefined);
}

/** Every field of the event that an expression names. `own` are the variables of the loops around it. */
export function pathsIn(expr: Expr, own: readonly string[] = []): Path[] {
  const kind = expr.exprKind;
  const isKeyTest = kind.case === 'callExpr' && kind.value.function === '@in';
  const path = isKeyTest ? joined(kind.value.args[1], textOf(kind.value.args[0])) : pathOf(expr);
  if (path) return own.includes(path[0] as string) ? [] : [path];
  if (kind.case !== 'comprehensionExpr') return childrenOf(expr).flatMap((child) => pathsIn(child, own));
  const { iterRange, loopStep, iterVar, accuVar } = kind.value;
  return [...pathsIn(iterRange as Expr, own), ...pathsIn(loopStep as Expr, [...own, iterVar, accuVar])];
}

/** Every literal text in an expression, but for the keys of paths. */
export function textsIn(expr: Expr): string[] {
  const text = textOf(expr);
  if (text !== undefined) return [text];
  return pathOf(expr) ? [] : childrenOf(expr).flatMap(textsIn);
}

/** The tests that `&&`, `||`, `!` and `?:` combine. */
export function testsIn(expr: Expr): Expr[] {
  const kind = expr.exprKind;
  const combines = kind.case === 'callExpr' && ['_&&_', '_||_', '!_', '_?_:_'].includes(kind.value.function);
  return combines ? kind.value.args.flatMap(testsIn) : [expr];
}

/** The tests that read these fields and no others. */
export function testsOn(expr: Expr, ...fields: string[]): Expr[] {
  return testsIn(expr).filter((test) => {
    const paths = pathsIn(test);
    return paths.length > 0 && paths.every((path) => fields.includes(path.join('.')));
  });
}
