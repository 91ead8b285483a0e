import type { Card } from '@inkwarden/protocol'
import { api } from '../api'
import { whenSaved } from '../editor/saving'
import { toast } from '../ui'

/** Says what a card did and offers to take it back. `after` runs once it has been. */
export function offerUndo(message: string, { id }: Pick<Card, 'id'>, after?: () => unknown): void {
  toast(message, {
    label: 'Undo',
    async run() {
      await whenSaved()
      const { left, findings = [] } = await api('POST /api/cards/:card/undo', { params: { card: id } })
      const said = [...left, ...findings.map(({ message }) => message)]
      if (said.length > 0) toast(said.join(' '))
      await after?.()
    },
  })
}
