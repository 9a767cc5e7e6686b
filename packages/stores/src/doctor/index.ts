export {
  type ExamineOptions,
  examinePool,
  examineStore,
  requireHonestMember,
  requireWorkingStore,
} from './examine.ts';
export { type Finding, failure, note, ok, type Status, type Verdict } from './findings.ts';
