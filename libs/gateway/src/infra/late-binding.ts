import type { Abstract, FactoryProvider, Type } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';

type Methods = Record<PropertyKey, (...args: unknown[]) => unknown>;

/**
 * Provides an interface whose implementation depends on the interface's own users, as when a hook raises an event that
 * runs hooks. Nest cannot construct such a circle, so the implementation is looked up at its first call.
 * The compiler checks that `methods` names all of the interface's.
 */
export function lateBinding<Port, Name extends keyof Port>(
  port: Abstract<Port>,
  implementation: Type<NoInfer<Port>>,
  methods: keyof Port extends Name ? Name[] : never,
): FactoryProvider {
  function useFactory(modules: ModuleRef): Methods {
    let instance: Methods | undefined;
    const forward = (name: Name) => {
      return (...args: unknown[]): unknown => {
        instance ??= modules.get(implementation, { strict: false }) as Methods;
        return instance[name]?.(...args);
      };
    };
    return Object.fromEntries(methods.map((name) => [name, forward(name)]));
  }
  return { provide: port, inject: [ModuleRef], useFactory };
}
