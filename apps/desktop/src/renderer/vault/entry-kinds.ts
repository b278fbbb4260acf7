import type { VaultDraft } from '@chaperone/core';
import { CreditCard, IdCard, KeyRound, MapPin, type LucideIcon } from 'lucide-react';

export type EntryKind = VaultDraft['kind'];

export interface EntryField<Key extends string = string> {
  key: Key;
  label: string;
  required?: boolean;
  /** Hidden until the person reveals it. */
  secret?: boolean;
  /** Shares its line with the next. */
  half?: boolean;
  type?: 'date';
  placeholder?: string;
  hint?: string;
}

type FieldsOf<Kind extends EntryKind> = EntryField<
  keyof Extract<VaultDraft, { kind: Kind }> & string
>[];

export const ENTRY_KINDS: {
  [Kind in EntryKind]: { label: string; icon: LucideIcon; fields: FieldsOf<Kind> };
} = {
  login: {
    label: 'Login',
    icon: KeyRound,
    fields: [
      {
        key: 'origin',
        label: 'Site',
        required: true,
        placeholder: 'https://bank.example',
        hint: 'It is filled in on this address, with or without www.',
      },
      {
        key: 'otherSites',
        label: 'Other addresses',
        hint: 'Where else the same login signs in, with spaces between. It is filled in nowhere else.',
      },
      { key: 'username', label: 'User name' },
      { key: 'password', label: 'Password', required: true, secret: true },
      {
        key: 'totp',
        label: 'One-time code key',
        secret: true,
        hint: 'The set-up key, or the otpauth:// address, that the site gave you.',
      },
    ],
  },
  card: {
    label: 'Card',
    icon: CreditCard,
    fields: [
      { key: 'holder', label: 'Name on the card' },
      { key: 'number', label: 'Card number', required: true, secret: true },
      { key: 'expiry', label: 'Expiry', required: true, half: true, placeholder: 'MM/YY' },
      { key: 'cvv', label: 'Security code', secret: true, half: true },
    ],
  },
  identity: {
    label: 'Identity',
    icon: IdCard,
    fields: [
      { key: 'fullName', label: 'Full name', required: true },
      { key: 'email', label: 'Email' },
      { key: 'phone', label: 'Phone', half: true },
      { key: 'birthDate', label: 'Date of birth', type: 'date', half: true },
    ],
  },
  address: {
    label: 'Address',
    icon: MapPin,
    fields: [
      { key: 'fullName', label: 'Full name', half: true },
      { key: 'phone', label: 'Phone', half: true },
      { key: 'street', label: 'Street', required: true, half: true },
      { key: 'street2', label: 'Second line', half: true },
      { key: 'city', label: 'City', half: true },
      { key: 'region', label: 'State or region', half: true },
      { key: 'postcode', label: 'Postcode', half: true },
      { key: 'country', label: 'Country', half: true },
    ],
  },
};
